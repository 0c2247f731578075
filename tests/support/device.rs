//! fragcl as a platform for cases, through its public API alone.

use std::env;

use fragcl::{
    Arithmetic, BuildOptions, Device, DeviceOptions, Image, Kernel, Level, Precision, Profile, Program, Range,
    RawBuffer,
};

use super::Result;
use super::case::{Argument, Buffer, Launch, Shape, Source};
use super::platform::Platform;

/// The default GPU under a profile, or the reference interpreter running a profile's plans.
pub fn open(target: &str) -> Result<Device> {
    let (kind, name) = target.split_once('/').unwrap_or((target, "gles2"));
    if let "interpreter" | "sloppy" | "cautious" = kind {
        let profile = if name == "tiny" { Some(tiny()) } else { Profile::named(name) };
        let profile = profile.ok_or(format!("no profile is called {name}"))?;
        let profile = if kind == "cautious" { profile.cautious() } else { profile };
        let arithmetic = match (kind, profile.numbers.precision) {
            ("sloppy", precision) => precision.arithmetic(),
            (_, Precision::Fp32) => Arithmetic::IEEE,
            (_, precision) => Arithmetic { sloppy: false, ..precision.arithmetic() },
        };
        return Ok(Device::reference(profile, arithmetic));
    }
    let device = match kind {
        "untuned" => {
            Device::open(&DeviceOptions { profile: Some(name.into()), skip_tuning: true, ..DeviceOptions::default() })?
        }
        _ => Device::with_profile(target)?,
    };
    let driver = format!("{}, {}", device.info().renderer, device.info().version);
    match env::var("FRAGCL_TEST_RENDERER") {
        Ok(wanted) if !driver.contains(&wanted) => Err(format!("the driver is {driver}, not {wanted}").into()),
        _ => Ok(device),
    }
}

/// Limits so low that small tests need the tiles and the chunked loops of large ones.
fn tiny() -> Profile {
    Profile {
        limits: fragcl::Limits { texture_size: 16, shared_loop_cap: Some(100), ..fragcl::Limits::GLES2 },
        ..Profile::GLES2
    }
}

pub fn build(source: &Source) -> fragcl::Result<Program> {
    Program::build(&source.name, &source.text, &BuildOptions::parse(&source.options)?)
}

pub enum Memory {
    Buffer(RawBuffer),
    Image(Image),
}

pub fn with_arguments<T>(
    launch: &Launch,
    memories: &[Memory],
    call: impl FnOnce(Range, Vec<fragcl::Argument>) -> fragcl::Result<T>,
) -> Result<T> {
    let range = Range::new(&launch.global)?;
    let range = launch.local.map_or(range, |local| range.with_local(local));
    // A kernel writes an image only through `&mut`, so each argument gets a handle of its own.
    let mut images: Vec<_> = launch.arguments.iter().map(|_| None).collect();
    let arguments = launch.arguments.iter().zip(&mut images).map(|(argument, handle)| {
        Ok(match argument {
            Argument::Value(bytes) => fragcl::Argument::bytes(bytes),
            Argument::Local(bytes) => fragcl::Argument::local(*bytes),
            Argument::Sampler(sampler) => (*sampler).into(),
            Argument::Buffer(index) => match &memories[*index] {
                Memory::Buffer(buffer) => buffer.into(),
                Memory::Image(image) => handle
                    .insert(Image::of_type(image.image_type(), image.raw().clone(), image.format(), image.extents())?)
                    .into(),
            },
        })
    });
    Ok(call(range.with_offset(launch.offset), arguments.collect::<Result<_>>()?)?)
}

impl Platform for Device {
    type Program = (Program, Level);
    type Kernel = Kernel;
    type Memory = Memory;

    fn build(&self, source: &Source) -> Result<(Program, Level)> {
        Ok((build(source)?, source.level))
    }

    fn kernel(&self, (program, level): &(Program, Level), name: &str) -> Result<Kernel> {
        Ok(program.kernel_at(name, *level)?)
    }

    fn allocate(&self, buffer: &Buffer) -> Result<Memory> {
        let bytes = &buffer.contents;
        Ok(match buffer.shape {
            Shape::Flat => Memory::Buffer(self.upload_bytes(bytes)?),
            Shape::Rows { width, .. } => {
                Memory::Buffer(self.upload_bytes(bytes)?.with_rows_of(width * buffer.element.size))
            }
            Shape::Image(image) => Memory::Image(Image::of_type(
                image.image_type,
                self.upload_bytes(bytes)?,
                image.format,
                image.extents(),
            )?),
        })
    }

    fn enqueue(&self, kernel: &Kernel, launch: &Launch, memories: &[Memory]) -> Result<()> {
        with_arguments(launch, memories, |range, arguments| self.run(kernel, range, arguments))
    }

    fn write(&self, memory: &Memory, start: usize, bytes: &[u8]) -> Result<()> {
        let Memory::Buffer(buffer) = memory else { return Err("`write:` takes a buffer, not an image".into()) };
        Ok(buffer.write(start, bytes)?)
    }

    fn wait(&self) -> Result<()> {
        Ok(self.finish()?)
    }

    fn download(&self, memory: &Memory, _: &Buffer) -> Result<Vec<u8>> {
        Ok(match memory {
            Memory::Buffer(buffer) => buffer.to_vec()?,
            Memory::Image(image) => image.to_vec()?,
        })
    }
}

/// For tests that take any refusal. One that reports a bug in fragcl is no refusal, and panics.
pub fn unless_a_bug<T>(outcome: fragcl::Result<T>) -> Option<T> {
    if let Err(fragcl::Error::Compile(log)) = &outcome {
        assert!(log.iter().all(|report| report.kind != fragcl::ReportKind::Bug), "{log}");
    }
    outcome.ok()
}
