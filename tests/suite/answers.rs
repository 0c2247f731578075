//! PoCL's results for a case, read from the folder in `FRAGCL_TEST_ANSWERS` where they have been recorded.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use opencl3::program::Program;

use crate::support::Result;
use crate::support::case::{Case, Source};
use crate::support::file::TestFile;
use crate::support::platform::{Loaded, Platform};
use crate::support::pocl::{Mode, Pocl};

/// The variables that tell [`ask_oclgrind`] a file's name, where its text is, and which record is wanted.
const NAME: &str = "FRAGCL_TEST_OCLGRIND_NAME";
const TEXT: &str = "FRAGCL_TEST_OCLGRIND_TEXT";
const RECORD: &str = "FRAGCL_TEST_OCLGRIND_RECORD";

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
        (source.text.contains("barrier(") && !case.states_its_outcome()).then(|| {
            let scratch = tempfile::tempdir()?;
            let folder = env::var_os("FRAGCL_TEST_ANSWERS").map_or(scratch.path().to_owned(), PathBuf::from);
            let record = oclgrind_path(&folder, source, case);
            if !record.exists() {
                // Its LLVM crashes beside the newer one that Mesa and PoCL load, so it gets a process of its own.
                let text = scratch.path().join("file.cl");
                fs::write(&text, &source.text)?;
                let mut child = Command::new(env::current_exe()?);
                child.args(["--ignored", "--exact", "answers::ask_oclgrind"]);
                let output = child.env(NAME, &source.name).env(TEXT, text).env(RECORD, &record).output()?;
                if !output.status.success() {
                    return Err(String::from_utf8_lossy(&output.stdout).into());
                }
            }
            decode(&fs::read(&record)?, case).ok_or_else(|| format!("{} is damaged", record.display()).into())
        })
    }

    /// The final contents of each buffer. `source` is the part of the program that the case needs, so that an answer
    /// is found again whichever kernels it was built with.
    pub fn of(&mut self, source: &Source, case: &Case) -> Result<Vec<Vec<u8>>> {
        let Some(folder) = env::var_os("FRAGCL_TEST_ANSWERS") else { return self.compute(case) };
        self.recorded_at(path(folder.as_ref(), source, case), case)
    }

    fn recorded_at(&mut self, path: PathBuf, case: &Case) -> Result<Vec<Vec<u8>>> {
        if let Ok(record) = fs::read(&path) {
            return decode(&record, case).ok_or_else(|| format!("{} is damaged", path.display()).into());
        }
        let results = self.compute(case)?;
        let folder = path.parent().ok_or("a record lies in a folder")?;
        fs::create_dir_all(folder)?;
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

#[test]
#[ignore = "only records an answer, when another test starts it"]
fn ask_oclgrind() -> Result<()> {
    let file = TestFile::parse(&env::var(NAME)?, &fs::read_to_string(env::var(TEXT)?)?)?;
    let record = PathBuf::from(env::var(RECORD)?);
    for template in &file.templates {
        for variant in &template.variants {
            let case = template.instantiate(variant)?;
            if oclgrind_path(Path::new(""), &file.source, &case).file_name() == record.file_name() {
                let mut answers = Answers { mode: Mode::Oclgrind, ..Answers::new(file.source.clone()) };
                return answers.recorded_at(record, &case).map(drop);
            }
        }
    }
    Err("the file has no such case".into())
}

fn oclgrind_path(folder: &Path, source: &Source, case: &Case) -> PathBuf {
    path(folder, source, case).with_extension("oclgrind")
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
