//! NumPy's `.npz` files, which are zip archives of `.npy` files.

use std::io::{Cursor, Read};

use zip::ZipArchive;

/// No buffer is as large, and a small archive may claim to hold far more.
const LARGEST_ARRAY: u64 = 4 << 30;

/// The `.npy` file of the array that is asked for, or else of the only one or the one that has the parameter's name.
pub fn extract(file: &[u8], asked: Option<&str>, parameter: &str) -> Result<Vec<u8>, String> {
    let invalid = |error: &dyn std::error::Error| format!("not a valid .npz file: {error}");
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(|error| invalid(&error))?;
    let names: Vec<&str> = archive.file_names().filter_map(|name| name.strip_suffix(".npy")).collect();
    let name = match (asked, &names[..]) {
        (Some(name), _) | (None, &[name]) => name,
        _ => parameter,
    };
    if !names.contains(&name) {
        return Err(format!("it has no array `{name}`; add `:` and one of: {}", names.join(", ")));
    }
    let (name, mut bytes) = (format!("{name}.npy"), Vec::new());
    let entry = archive.by_name(&name).map_err(|error| invalid(&error))?;
    entry.take(LARGEST_ARRAY).read_to_end(&mut bytes).map_err(|error| invalid(&error))?;
    Ok(bytes)
}
