//! PoCL, the reference implementation. The OpenCL library is loaded on first use, so a test binary that has recorded
//! answers runs without it.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::LazyLock;

use fragcl::{AddressMode, Filter, ImageType, Sampler};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device};
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{self, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format};

use super::Result;
use super::case::{Argument, Buffer, Image, Launch, Shape, Source};
use super::platform::Platform;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Every float operation is rounded by itself. Unless a launch says otherwise, work-groups hold one item, so that
    /// PoCL compiles a kernel once and not once for each size.
    Reference,
    /// As a user would run it, for timing.
    Default,
    /// Like `Reference`, with Oclgrind in PoCL's place. It interprets each work-item, so its barriers can be trusted.
    Oclgrind,
}

pub struct Pocl {
    pub version: &'static str,
    mode: Mode,
    context: &'static Context,
    queue: CommandQueue,
}

pub enum Memory {
    Buffer(memory::Buffer<u8>),
    Image(memory::Image, Image),
}

impl Pocl {
    pub fn new(mode: Mode) -> Result<Pocl> {
        // One context serves the process, so that PoCL starts once and on one thread.
        type Shared = LazyLock<std::result::Result<(Context, String), String>>;
        static POCL: Shared = LazyLock::new(|| Pocl::context().map_err(|error| error.to_string()));
        static OCLGRIND: Shared = LazyLock::new(|| Pocl::oclgrind().map_err(|error| format!("no Oclgrind: {error}")));
        let shared = if mode == Mode::Oclgrind { &OCLGRIND } else { &POCL };
        let (context, version) = shared.as_ref().map_err(String::as_str)?;
        Ok(Pocl { version, mode, context, queue: CommandQueue::create_default(context, 0)? })
    }

    /// fragcl's own driver in PoCL's place, so that one host program times both.
    #[cfg(feature = "icd")]
    pub fn replaced_by_icd() -> Result<Pocl> {
        let devices = opencl3::platform::Platform::new(super::icd::platform())
            .get_devices(opencl3::device::CL_DEVICE_TYPE_GPU)?;
        let context = Box::leak(Box::new(Context::from_device(&Device::new(devices[0]))?));
        Ok(Pocl { version: "fragcl", mode: Mode::Default, queue: CommandQueue::create_default(context, 0)?, context })
    }

    fn context() -> Result<(Context, String)> {
        let platforms = opencl3::platform::get_platforms().map_err(|error| format!("no OpenCL platform: {error}"))?;
        let platform = platforms
            .iter()
            .find(|platform| platform.name().is_ok_and(|name| name == "Portable Computing Language"))
            .ok_or("PoCL is not installed")?;
        Pocl::context_of(platform)
    }

    /// Debian gives it no vendor file. A loader passes calls on by a handle's own table, so it needs none.
    fn oclgrind() -> Result<(Context, String)> {
        type ListPlatforms = unsafe extern "C" fn(u32, *mut *mut c_void, *mut u32) -> i32;
        let mut platform = ptr::null_mut();
        // SAFETY: the library is never unloaded, the function has this type, and there is room for one platform.
        let status = unsafe {
            let library = ManuallyDrop::new(libloading::Library::new("/usr/lib/oclgrind/liboclgrind-rt-icd.so")?);
            library.get::<ListPlatforms>(b"clIcdGetPlatformIDsKHR")?(1, &mut platform, ptr::null_mut())
        };
        if status == 0 {
            Pocl::context_of(&opencl3::platform::Platform::new(platform))
        } else {
            Err("it has no platform".into())
        }
    }

    fn context_of(platform: &opencl3::platform::Platform) -> Result<(Context, String)> {
        let device = *platform.get_devices(CL_DEVICE_TYPE_CPU)?.first().ok_or("the platform has no CPU device")?;
        Ok((Context::from_device(&Device::new(device))?, platform.version()?))
    }

    fn sampler(&self, Sampler { normalized, address, filter }: Sampler) -> Result<memory::Sampler> {
        let address = match address {
            AddressMode::None => memory::CL_ADDRESS_NONE,
            AddressMode::ClampToEdge => memory::CL_ADDRESS_CLAMP_TO_EDGE,
            AddressMode::Clamp => memory::CL_ADDRESS_CLAMP,
            AddressMode::Repeat => memory::CL_ADDRESS_REPEAT,
            AddressMode::MirroredRepeat => memory::CL_ADDRESS_MIRRORED_REPEAT,
        };
        let filter = if filter == Filter::Linear { memory::CL_FILTER_LINEAR } else { memory::CL_FILTER_NEAREST };
        Ok(memory::Sampler::create(self.context, normalized.into(), address, filter)?)
    }
}

impl Platform for Pocl {
    type Program = Program;
    type Kernel = Kernel;
    type Memory = Memory;

    fn build(&self, source: &Source) -> Result<Program> {
        let pragma = if self.mode != Mode::Default { "#pragma OPENCL FP_CONTRACT OFF\n#line 1\n" } else { "" };
        let folder = source.name.rsplit_once('/').map_or(".", |(folder, _)| folder);
        // A device with no doubles reads unsuffixed literals as floats.
        let dialect = "-w -cl-std=CL1.2 -cl-single-precision-constant";
        // Without this macro PoCL 7.1 declares no image functions in OpenCL C 1.2.
        let options = format!("{dialect} -D __opencl_c_images=1 -I {folder} {}", source.options);
        Ok(Program::create_and_build_from_source(self.context, &format!("{pragma}{}", source.text), &options)?)
    }

    fn kernel(&self, program: &Program, name: &str) -> Result<Kernel> {
        Ok(Kernel::create(program, name)?)
    }

    fn allocate(&self, buffer: &Buffer) -> Result<Memory> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        let contents = buffer.contents.as_ptr().cast_mut().cast();
        // SAFETY: `contents` has this length, and is only read, during the call.
        let plain = || unsafe { memory::Buffer::create(self.context, flags, buffer.contents.len(), contents) };
        let Shape::Image(image) = buffer.shape else { return Ok(Memory::Buffer(plain()?)) };
        let under = (image.image_type == ImageType::D1Buffer).then(plain).transpose()?;
        let (flags, contents) = if under.is_some() { (0, ptr::null_mut()) } else { (flags, contents) };
        let format = cl_image_format {
            image_channel_order: image.format.order as u32,
            image_channel_data_type: image.format.channel_type as u32,
        };
        let description = cl_image_desc {
            image_type: image.image_type as u32,
            image_width: image.size[0],
            image_height: image.size[1],
            image_depth: image.size[2],
            image_array_size: image.size[image.image_type.axes() - 1],
            buffer: under.as_ref().map_or(ptr::null_mut(), ClMem::get),
            // SAFETY: the struct holds integers and one pointer, which may be null.
            ..unsafe { std::mem::zeroed() }
        };
        // SAFETY: `contents` is null or holds every pixel, and is only read, during the call.
        let memory = unsafe { memory::Image::create(self.context, flags, &format, &description, contents) }?;
        Ok(Memory::Image(memory, image))
    }

    fn enqueue(&self, kernel: &Kernel, launch: &Launch, memories: &[Memory]) -> Result<()> {
        let mut samplers = Vec::new();
        for (argument, index) in launch.arguments.iter().zip(0..) {
            let handle = |handle: *mut c_void| (handle as usize).to_ne_bytes().to_vec();
            let bytes = match *argument {
                Argument::Value(ref bytes) => bytes.clone(),
                Argument::Local(bytes) => vec![0; bytes],
                Argument::Buffer(buffer) => match &memories[buffer] {
                    Memory::Buffer(memory) => handle(memory.get()),
                    Memory::Image(memory, _) => handle(memory.get()),
                },
                Argument::Sampler(sampler) => {
                    samplers.push(self.sampler(sampler)?);
                    handle(samplers[samplers.len() - 1].get())
                }
            };
            let value = if let Argument::Local(_) = argument { ptr::null() } else { bytes.as_ptr().cast() };
            // SAFETY: the call copies `bytes`, and any handle in them lives until the launch is queued.
            unsafe { set_kernel_arg(kernel.get(), index, bytes.len(), value) }
                .map_err(|code| format!("PoCL refused argument {index} with error {code}"))?;
        }
        let group = launch.local.or((self.mode != Mode::Default).then_some([1; 3]));
        let local = group.as_ref().map_or(ptr::null(), |group| group.as_ptr());
        let (dimensions, offset, global) = (launch.global.len() as u32, launch.offset.as_ptr(), launch.global.as_ptr());
        // SAFETY: each array has at least `dimensions` entries, and the kernels under test stay inside their buffers.
        let event =
            unsafe { self.queue.enqueue_nd_range_kernel(kernel.get(), dimensions, offset, global, local, &[]) }?;
        // PoCL does not retain the samplers of a queued launch.
        if !samplers.is_empty() {
            event.wait()?;
        }
        Ok(())
    }

    fn write(&self, memory: &Memory, start: usize, bytes: &[u8]) -> Result<()> {
        let Memory::Buffer(memory) = memory else { return Err("`write:` takes a buffer, not an image".into()) };
        // opencl3 writes only through `&mut`, and the handle must not be released twice.
        let mut handle = ManuallyDrop::new(memory::Buffer::<u8>::new(memory.get()));
        // SAFETY: the write blocks, and PoCL refuses one that ends outside the buffer.
        unsafe { self.queue.enqueue_write_buffer(&mut handle, CL_BLOCKING, start, bytes, &[]) }?;
        Ok(())
    }

    fn wait(&self) -> Result<()> {
        Ok(self.queue.finish()?)
    }

    fn download(&self, memory: &Memory, buffer: &Buffer) -> Result<Vec<u8>> {
        let mut bytes = vec![0; buffer.contents.len()];
        match memory {
            // SAFETY: the read blocks, and `bytes` is as long as the buffer.
            Memory::Buffer(memory) => unsafe {
                self.queue.enqueue_read_buffer(memory, CL_BLOCKING, 0, &mut bytes, &[])
            },
            Memory::Image(memory, image) => {
                let (origin, region, to) = ([0; 3], image.size, bytes.as_mut_ptr().cast());
                // SAFETY: the read blocks, and `bytes` has room for every pixel.
                unsafe {
                    self.queue.enqueue_read_image(memory, CL_BLOCKING, origin.as_ptr(), region.as_ptr(), 0, 0, to, &[])
                }
            }
        }?;
        Ok(bytes)
    }
}
