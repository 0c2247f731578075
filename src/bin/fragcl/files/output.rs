//! Writes a set of files so that a failure leaves the earlier ones as they were.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};

/// Every temporary file so far. It is locked while one is made, and while a set is given its names.
fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files, from any thread. No file is made or replaced while the result lives.
pub fn abandon() -> impl Sized {
    let temporaries = temporaries();
    for path in temporaries.iter() {
        // Some have been renamed or removed already.
        let _ = fs::remove_file(path);
    }
    temporaries
}

/// The file that writing to `path` replaces, behind any links. Fails if there can be none.
pub fn destination(path: &Path) -> Result<PathBuf> {
    let resolve = || {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let absolute = path::absolute(path)?;
        match (fs::canonicalize(path), absolute.parent(), absolute.file_name()) {
            (Err(_), Some(directory), Some(name)) => Ok(fs::canonicalize(directory)?.join(name)),
            (existing, ..) => existing,
        }
    };
    resolve().map_err(|error| Failure::in_file(path, error))
}

/// Files that are complete but still have temporary names. Dropping them removes them.
#[derive(Default)]
pub struct Staged(Vec<(NamedTempFile, PathBuf)>);

impl Staged {
    pub fn add(&mut self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let destination = destination(path)?;
        let stage = || {
            let directory = destination.parent().unwrap_or(&destination);
            let ordinary = Permissions::from_mode(0o666);
            let mut temporaries = temporaries();
            let mut file = tempfile::Builder::new().prefix(".fragcl").permissions(ordinary).tempfile_in(directory)?;
            temporaries.push(file.path().to_owned());
            drop(temporaries);
            if let Ok(earlier) = fs::metadata(&destination) {
                file.as_file().set_permissions(earlier.permissions())?;
            }
            let mut writer = BufWriter::new(file.as_file_mut());
            write(&mut writer)?;
            writer.into_inner()?;
            io::Result::Ok(file)
        };
        self.0.push((stage().map_err(|error| Failure::in_file(path, error))?, destination));
        Ok(())
    }

    /// Gives every file its name.
    pub fn commit(self) -> Result<()> {
        let _all_or_none = temporaries();
        for (file, path) in self.0 {
            file.persist(&path).map_err(|error| Failure::in_file(&path, error.error))?;
        }
        Ok(())
    }
}
