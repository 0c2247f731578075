//! PoCL's results for a case, read from the folder in `FRAGCL_TEST_ANSWERS` where they have been recorded.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use opencl3::program::Program;

use crate::support::Result;
use crate::support::case::{Case, Source};
use crate::support::platform::{Loaded, Platform};
use crate::support::pocl::{Mode, Pocl};

/// The answers for the cases of one source, which PoCL builds only if one of them is missing.
pub struct Answers {
    source: Source,
    built: Option<(Pocl, Program)>,
}

impl Answers {
    pub fn new(source: Source) -> Answers {
        Answers { source, built: None }
    }

    /// The final contents of each buffer.
    pub fn of(&mut self, case: &Case) -> Result<Vec<Vec<u8>>> {
        let Some(folder) = env::var_os("FRAGCL_TEST_ANSWERS") else { return self.compute(case) };
        let path = self.path(folder.as_ref(), case);
        if let Ok(record) = fs::read(&path) {
            return decode(&record, case).ok_or_else(|| format!("{} is damaged", path.display()).into());
        }
        let results = self.compute(case)?;
        fs::create_dir_all(folder)?;
        fs::write(path, encode(&results, case))?;
        Ok(results)
    }

    fn compute(&mut self, case: &Case) -> Result<Vec<Vec<u8>>> {
        let (pocl, program) = match &self.built {
            Some(built) => built,
            None => {
                let pocl = Pocl::new(Mode::Reference)?;
                let program = pocl.build(&self.source)?;
                &*self.built.insert((pocl, program))
            }
        };
        Loaded::new(pocl, program, case)?.results()
    }

    fn path(&self, folder: &Path, case: &Case) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        (&self.source, &case.launches).hash(&mut hasher);
        for buffer in &case.buffers {
            (buffer.shape, &buffer.contents).hash(&mut hasher);
        }
        folder.join(format!("{:016x}", hasher.finish()))
    }
}

/// For each buffer, a byte that says whether it changed, and then its contents if so.
fn encode(results: &[Vec<u8>], case: &Case) -> Vec<u8> {
    let mut record = Vec::new();
    for (result, buffer) in results.iter().zip(&case.buffers) {
        let changed = *result != buffer.contents;
        record.push(changed.into());
        if changed {
            record.extend(result);
        }
    }
    record
}

fn decode(mut record: &[u8], case: &Case) -> Option<Vec<Vec<u8>>> {
    let results = case.buffers.iter().map(|buffer| match record.split_off_first()? {
        0 => Some(buffer.contents.clone()),
        _ => record.split_off(..buffer.contents.len()).map(<[u8]>::to_vec),
    });
    results.collect()
}
