//! Has the Khronos reference compiler judge shaders, because Mesa accepts more than GLSL ES 1.00 allows.

use std::process::Command;
use std::{env, fs};

use fragcl::Shader;

use crate::support::Result;

/// With `is_strict`, only the loops and indexing of Appendix A are allowed.
pub fn validate(shaders: &[Shader], is_strict: bool) -> Result<()> {
    if shaders.is_empty() {
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let command = || Command::new(env::var_os("FRAGCL_TEST_GLSLANG").unwrap_or("glslangValidator".into()));
    let mut glslang = command();
    if is_strict {
        // Of its settings, those that begin in lower case are the relaxations of Appendix A.
        let settings = String::from_utf8(command().arg("-c").output()?.stdout)?;
        let strict =
            |line: &str| if line.starts_with(char::is_lowercase) { line.replace(" 1", " 0") } else { line.into() };
        fs::write(folder.path().join("strict.conf"), settings.lines().map(strict).collect::<Vec<_>>().join("\n"))?;
        glslang.arg("strict.conf");
    }
    for (index, shader) in shaders.iter().enumerate() {
        for (stage, text) in [("vert", &shader.vertex), ("frag", &shader.fragment)] {
            if !text.starts_with("#version 100\n") {
                return Err(format!("this shader is not `#version 100`:\n{text}").into());
            }
            let name = format!("{index}.{stage}");
            fs::write(folder.path().join(&name), text)?;
            glslang.arg(name);
        }
    }
    let output = glslang.current_dir(&folder).output().map_err(|error| format!("cannot run glslang: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    let log = String::from_utf8_lossy(&output.stdout);
    Err(format!("glslang refused a shader in {}:\n{log}", folder.keep().display()).into())
}
