//! The `fragcl run` command as a platform for cases. Each launch is a process, and buffers are files.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use fragcl::{Kernel, Level, Program};
use npyz::{DType, WriteOptions, WriterBuilder};

use super::case::{Argument, Buffer, Launch, Shape, Source};
use super::platform::Platform;
use super::types::Scalar;
use super::{Result, device};

pub const FRAGCL: &str = env!("CARGO_BIN_EXE_fragcl");

pub struct CommandLine<'a> {
    /// Makes the command, with no arguments of fragcl's yet.
    fragcl: &'a dyn Fn() -> Command,
    /// One for each launch so far.
    pub processes: RefCell<Vec<Process>>,
}

pub struct Process {
    pub time: Duration,
    pub standard_error: String,
}

impl<'a> CommandLine<'a> {
    pub fn new(fragcl: &'a dyn Fn() -> Command) -> Self {
        CommandLine { fragcl, processes: RefCell::default() }
    }

    fn execute(&self, mut command: Command) -> Result<()> {
        let start = Instant::now();
        let output = command.output()?;
        let (time, standard_error) = (start.elapsed(), String::from_utf8(output.stderr)?);
        if !output.status.success() {
            return Err(format!("`fragcl run` ended with {}:\n{standard_error}", output.status).into());
        }
        self.processes.borrow_mut().push(Process { time, standard_error });
        Ok(())
    }
}

impl Platform for CommandLine<'_> {
    type Program = (Source, Program);
    /// The library's kernel gives the names of the parameters.
    type Kernel = (Source, Kernel);
    type Memory = RefCell<Buffer>;

    fn build(&self, source: &Source) -> Result<Self::Program> {
        Ok((source.clone(), device::build(source)?))
    }

    fn kernel(&self, (source, program): &Self::Program, name: &str) -> Result<Self::Kernel> {
        Ok((source.clone(), program.kernel_at(name, source.level)?))
    }

    fn allocate(&self, buffer: &Buffer) -> Result<Self::Memory> {
        Ok(RefCell::new(buffer.clone()))
    }

    fn enqueue(&self, (source, kernel): &Self::Kernel, launch: &Launch, memories: &[Self::Memory]) -> Result<()> {
        if launch.offset != [0; 3] {
            return Err("the command takes no global offset".into());
        }
        let list = |extents: &[usize]| Vec::from_iter(extents.iter().map(usize::to_string)).join(",");
        let mut command = (self.fragcl)();
        command.args(["run", &source.name, "--kernel", &launch.kernel, "--global", &list(&launch.global)]);
        command.args(launch.local.map(|local| format!("--local={}", list(&local[..launch.global.len()]))));
        command.arg(format!("--options={}", source.options));
        command.args((source.level == Level::Extended).then_some("--extended"));

        let (folder, mut outputs) = (tempfile::tempdir()?, Vec::new());
        for (index, (parameter, argument)) in kernel.parameters().iter().zip(&launch.arguments).enumerate() {
            let binding = |path: &Path| format!("{}={}", parameter.name, path.display());
            let stem = folder.path().join(&parameter.name);
            match *argument {
                Argument::Value(ref bytes) => command.arg(binding(&save_bytes(&stem, bytes)?)),
                Argument::Buffer(buffer) => {
                    if kernel.writes(index) {
                        let path = stem.with_extension("out.bin");
                        command.args(["--out", &binding(&path)]);
                        outputs.push((buffer, path));
                    }
                    command.arg(binding(&save(&stem, &memories[buffer].borrow())?))
                }
                Argument::Local(bytes) => command.arg(format!("{}=local:{bytes}", parameter.name)),
                Argument::Sampler(_) => return Err("a kernel for the command must declare its sampler".into()),
            };
        }
        self.execute(command)?;
        for (buffer, path) in outputs {
            memories[buffer].borrow_mut().contents = fs::read(path)?;
        }
        Ok(())
    }

    fn write(&self, memory: &Self::Memory, start: usize, bytes: &[u8]) -> Result<()> {
        memory.borrow_mut().contents[start..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn wait(&self) -> Result<()> {
        Ok(())
    }

    fn download(&self, memory: &Self::Memory, _: &Buffer) -> Result<Vec<u8>> {
        Ok(memory.borrow().contents.clone())
    }
}

fn save_bytes(stem: &Path, bytes: &[u8]) -> Result<PathBuf> {
    let path = stem.with_extension("bin");
    fs::write(&path, bytes)?;
    Ok(path)
}

/// An image goes in a NumPy file, which has its shape.
fn save(stem: &Path, buffer: &Buffer) -> Result<PathBuf> {
    let Shape::Image(image) = buffer.shape else { return save_bytes(stem, &buffer.contents) };
    if buffer.element.fields[0].1 != Scalar::UCHAR {
        return Err("an image for the command must have channels of one byte".into());
    }
    let path = stem.with_extension("npy");
    let shape = Vec::from_iter(image.extents().iter().rev().chain([&buffer.element.size]).map(|&extent| extent as u64));
    let options = WriteOptions::new_header_only().dtype(DType::Plain("|u1".parse()?));
    let mut file = File::create(&path)?;
    options.shape(&shape).writer(&mut file).write_header_only()?;
    file.write_all(&buffer.contents)?;
    Ok(path)
}
