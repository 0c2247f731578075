//! `fragcl check`: whether each kernel is inside the subset, and what it would cost on a profile.

use fragcl::build::{SAMPLE, sample_shaders};
use fragcl::{DeviceOptions, Kernel, Profile};

use crate::cli::SourceArgs;
use crate::failure::{Failure, Result};
use crate::terminal::{count, print, remark};

pub fn check(source: &SourceArgs, only: Option<&str>, options: &DeviceOptions) -> Result<()> {
    let profile = options.named_profile()?;
    let program = source.compile()?;
    let names: Vec<&str> = only.map_or_else(|| program.kernel_names().collect(), |name| vec![name]);
    if names.is_empty() {
        remark(format_args!("note: there is no kernel in {}", source.file.display()));
    }
    let mut refused = 0;
    for name in &names {
        match source.kernel(&program, name).and_then(|kernel| describe(&kernel, profile.as_ref())) {
            Ok(description) => print(description)?,
            Err(refusal @ (Failure::Refused(_) | Failure::NeedsExtended(_))) => {
                remark(format_args!("{refusal}\n"));
                refused += 1;
            }
            Err(failure) => return Err(failure),
        }
    }
    match refused {
        0 => Ok(()),
        _ => Err(Failure::Failed(format!("{refused} of {} refused", count(names.len(), "kernel", "kernels")))),
    }
}

fn describe(kernel: &Kernel, profile: Option<&Profile>) -> Result<String> {
    let parameters = kernel.parameters().iter().enumerate();
    let written: Vec<&str> =
        parameters.filter(|&(index, _)| kernel.writes(index)).map(|(_, each)| &*each.name).collect();
    let written = if written.is_empty() { "nothing".into() } else { written.join(", ") };
    let summary = format!("{}: ok, {}D, writes {written}", kernel.name(), kernel.dimensions());
    let Some(profile) = profile else { return Ok(summary) };
    let Some(shaders) = sample_shaders(kernel, profile)? else {
        return Ok(format!("{summary}\n  the sample launch does not suit it; use `fragcl emit` with real arguments"));
    };
    let passes = count(shaders.len(), "pass", "passes");
    let mut lines = vec![summary, format!("  {passes} on {}, with every size and number {SAMPLE}", profile.name)];
    lines.extend(shaders.iter().enumerate().map(|(pass, shader)| format!("  pass {pass}: {}", shader.cost)));
    Ok(lines.join("\n"))
}
