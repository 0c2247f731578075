//! `fragcl emit`: the shaders of a launch, without running it.

use std::fs;
use std::path::Path;

use fragcl::{Arithmetic, Device, Shader};

use crate::cli::LaunchArgs;
use crate::failure::{Failure, Result};
use crate::files::Staged;
use crate::launch::{self, Launch};
use crate::terminal::print;
use crate::values;

pub fn emit(args: &LaunchArgs, dir: Option<&Path>) -> Result<()> {
    let kernel = launch::choose_kernel(args)?;
    let launch = Launch::read(&kernel, args)?;
    let options = args.profile.device_options();
    let device = match options.named_profile()? {
        Some(profile) => Device::reference(profile, Arithmetic::IEEE),
        None => Device::open(&options)?,
    };
    let mut values = values::upload(launch.inputs, &device)?;
    let shaders = device.translate(&kernel, launch.range, values::arguments(&mut values))?;
    match dir {
        Some(dir) => save(&shaders, dir),
        None => texts(&shaders).try_for_each(|(name, text)| print(format_args!("// ---- {name} ----\n{text}"))),
    }
}

fn file_names(pass: usize) -> [String; 2] {
    ["vert", "frag"].map(|extension| format!("pass-{pass}.{extension}"))
}

fn texts(shaders: &[Shader]) -> impl Iterator<Item = (String, String)> {
    let passes = shaders.iter().enumerate();
    passes.flat_map(|(pass, shader)| file_names(pass).into_iter().zip([shader.vertex.clone(), shader.annotated()]))
}

fn save(shaders: &[Shader], dir: &Path) -> Result<()> {
    fs::create_dir_all(dir).map_err(|error| Failure::in_file(dir, error))?;
    let mut staged = Staged::default();
    for (name, text) in texts(shaders) {
        staged.add(&dir.join(name), |to| to.write_all(text.as_bytes()))?;
    }
    staged.commit()?;
    // What is left of an earlier, longer plan would pass for a part of this one.
    let later = (shaders.len()..).flat_map(file_names).map(|name| dir.join(name));
    for stale in later.take_while(|path| path.exists()) {
        fs::remove_file(&stale).map_err(|error| Failure::in_file(&stale, error))?;
    }
    texts(shaders).try_for_each(|(name, _)| print(dir.join(name).display()))
}
