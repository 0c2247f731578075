//! PoCL's results for a case, read from the folder in `FRAGCL_TEST_ANSWERS` where they have been recorded.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs};

use opencl3::program::Program;

use crate::support::Result;
use crate::support::case::{Case, Source};
use crate::support::platform::{Loaded, Platform};
use crate::support::pocl::{Mode, Pocl};

/// The answers for the kernels of one program, which PoCL builds only if one of them is missing.
pub struct Answers {
    program: Source,
    mode: Mode,
    built: Option<(Pocl, Program)>,
}

impl Answers {
    pub fn new(program: Source) -> Answers {
        Answers { program, mode: Mode::Reference, built: None }
    }

    /// Oclgrind's answers, for a case that PoCL may get wrong: it miscompiles about one kernel with barriers in 70.
    pub fn second_opinion(source: &Source, case: &Case) -> Option<Result<Vec<Vec<u8>>>> {
        // Oclgrind's contexts cannot be shared between threads.
        static TURN: Mutex<()> = Mutex::new(());
        (source.text.contains("barrier(") && !case.states_its_outcome()).then(|| {
            let _turn = TURN.lock();
            Answers { mode: Mode::Oclgrind, ..Answers::new(source.clone()) }.of(source, case)
        })
    }

    /// The final contents of each buffer. `source` is the part of the program that the case needs, so that an answer
    /// is found again whichever kernels it was built with.
    pub fn of(&mut self, source: &Source, case: &Case) -> Result<Vec<Vec<u8>>> {
        let Some(folder) = env::var_os("FRAGCL_TEST_ANSWERS") else { return self.compute(case) };
        let path = path(folder.as_ref(), source, case).with_extension(if self.mode == Mode::Oclgrind {
            "oclgrind"
        } else {
            ""
        });
        if let Ok(record) = fs::read(&path) {
            return decode(&record, case).ok_or_else(|| format!("{} is damaged", path.display()).into());
        }
        let results = self.compute(case)?;
        fs::create_dir_all(&folder)?;
        // Other processes share the folder, and must not find half a record.
        let record = tempfile::NamedTempFile::new_in(folder)?;
        fs::write(&record, encode(&results, case))?;
        record.persist(path)?;
        Ok(results)
    }

    fn compute(&mut self, case: &Case) -> Result<Vec<Vec<u8>>> {
        let (pocl, program) = match &self.built {
            Some(built) => built,
            None => {
                let pocl = Pocl::new(self.mode)?;
                let program = pocl.build(&self.program)?;
                &*self.built.insert((pocl, program))
            }
        };
        Loaded::new(pocl, program, case)?.results()
    }
}

/// Gives the same hashes on 32-bit machines, so that those can use the answers too.
struct PortableHasher(DefaultHasher);

impl Hasher for PortableHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn finish(&self) -> u64 {
        self.0.finish()
    }
}

fn path(folder: &Path, source: &Source, case: &Case) -> PathBuf {
    let mut hasher = PortableHasher(DefaultHasher::new());
    (source, &case.steps).hash(&mut hasher);
    for buffer in &case.buffers {
        (buffer.shape, &buffer.contents).hash(&mut hasher);
    }
    folder.join(format!("{:016x}", hasher.finish()))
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
