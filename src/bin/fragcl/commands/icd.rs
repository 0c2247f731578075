//! `fragcl icd`: the vendor file by which OpenCL's loader finds the driver.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::failure::{Failure, Result};
use crate::terminal;

const LIBRARY: &str = "libfragcl.so";

pub fn icd(library: Option<&Path>, install: Option<&Path>) -> Result<()> {
    let library = library.map_or_else(find_library, |path| Ok(path.to_owned()))?;
    let library = library.canonicalize().map_err(|error| Failure::in_file(&library, error))?;
    let Some(folder) = install else { return terminal::print(library.display()) };
    let file = folder.join("fragcl.icd");
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&file, format!("{}\n", library.display())))
        .map_err(|error| Failure::in_file(&file, error))?;
    terminal::remark(format_args!("wrote {}", file.display()));
    Ok(())
}

/// Cargo leaves it beside the command, and a package has it in `lib`.
fn find_library() -> Result<PathBuf> {
    let command = env::current_exe().map_err(|error| Failure::Failed(error.to_string()))?;
    let places = [command.with_file_name(LIBRARY), command.with_file_name("../lib").join(LIBRARY)];
    places
        .into_iter()
        .find(|place| place.is_file())
        .ok_or_else(|| Failure::Failed(format!("{LIBRARY} is not beside this command; give its path with --library")))
}
