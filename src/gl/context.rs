//! A context, what is known of its state, and its errors.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::rc::Rc;

use glow::HasContext;

use super::headless::Headless;
use super::loader::{self, Functions};
use super::state::State;
use super::{Fault, Interceptor, NATIVE};
use crate::profile::{Dialect, Profile};

/// What a driver says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The GPU's name, from `GL_RENDERER`.
    pub renderer: String,
    /// The driver's maker, from `GL_VENDOR`.
    pub vendor: String,
    /// The API's and the driver's versions, from `GL_VERSION`.
    pub version: String,
    /// Whether the CPU does the drawing.
    pub is_software: bool,
}

const SOFTWARE_RENDERERS: [&str; 5] = ["llvmpipe", "softpipe", "swiftshader", "lavapipe", "software rasterizer"];

/// An OpenGL ES context. Each call makes it current first, so a thread may have several.
pub struct Context {
    functions: Functions,
    info: DeviceInfo,
    pub(super) state: RefCell<State>,
    is_lost: Cell<bool>,
    headless: Headless,
}

impl Context {
    pub(super) fn new(headless: Headless, interceptor: Option<&Interceptor>) -> Result<Rc<Self>, Fault> {
        let find = |name: &CStr| {
            let address = headless.function(name);
            interceptor.map_or(address, |interceptor| interceptor.replace(name, address))
        };
        headless.make_current().map_err(|_| Fault::ContextLost)?;
        // SAFETY: the context is current, and the addresses are its own or those that the interceptor vouches for.
        let functions = unsafe { loader::load(&find) }.ok_or(Fault::ContextLost)?;
        // SAFETY: the context is current and gave its version, so it has the other two strings.
        let [renderer, vendor, version] = [glow::RENDERER, glow::VENDOR, glow::VERSION]
            .map(|name| unsafe { functions.gl.get_parameter_string(name) });
        let is_software = SOFTWARE_RENDERERS.iter().any(|name| renderer.to_lowercase().contains(name));
        // SAFETY: the context is current, and nothing else has used it.
        let state = RefCell::new(unsafe { State::set_up(&functions.gl) }?);
        let info = DeviceInfo { renderer, vendor, version, is_software };
        let context = Self { functions, info, state, is_lost: Cell::new(false), headless };
        context.check()?;
        Ok(Rc::new(context))
    }

    /// What the driver says of itself.
    pub fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn is_es3(&self) -> bool {
        self.functions.gl.version().major >= 3
    }

    /// The limits that the driver reports, with nothing held against it that only a probe or its name can show.
    pub(super) fn reported_profile(&self) -> Result<Profile, Fault> {
        // Addressing by varyings is known to be exact up to this size.
        const LARGEST_TEXTURE: u32 = 16384;
        let gl = self.current()?;
        let get = |name| {
            // Only the viewport's size has two values.
            let mut values = [i32::MAX; 2];
            // SAFETY: the context is current, and no name below has more than two values.
            unsafe { gl.get_parameter_i32_slice(name, &mut values) };
            values[0].min(values[1]).unsigned_abs()
        };
        let outputs_extension = loader::draw_buffers_extension(gl);
        let has_outputs = self.is_es3() || outputs_extension.is_some();
        let profile = Profile {
            name: NATIVE,
            dialect: if self.is_es3() { Dialect::Es300 } else { Dialect::Es100 },
            texture_size: get(glow::MAX_TEXTURE_SIZE).min(get(glow::MAX_VIEWPORT_DIMS)).min(LARGEST_TEXTURE),
            samplers: get(glow::MAX_TEXTURE_IMAGE_UNITS),
            outputs: if has_outputs { get(glow::MAX_DRAW_BUFFERS) } else { 1 },
            outputs_extension,
            varyings: get(glow::MAX_VARYING_VECTORS),
            uniforms: get(glow::MAX_FRAGMENT_UNIFORM_VECTORS),
            ..Profile::GLES2
        };
        self.check().map(|()| profile)
    }

    /// Waits for everything that has been drawn.
    pub fn finish(&self) -> Result<(), Fault> {
        // SAFETY: the context is current.
        unsafe { self.current()?.finish() };
        self.check_results()
    }

    /// The context's functions, once it is current.
    pub(super) fn current(&self) -> Result<&glow::Context, Fault> {
        if self.is_lost.get() || self.headless.make_current().is_err() {
            return Err(self.lose());
        }
        Ok(&self.functions.gl)
    }

    /// The first error since the last check. The context must be current.
    pub(super) fn check(&self) -> Result<(), Fault> {
        // A driver may hold one flag for each kind of error, and a lost context may report its loss for ever.
        const MOST_FLAGS: usize = 8;
        // SAFETY: the call takes no arguments, and is harmless on any context.
        let errors = std::iter::repeat_with(|| unsafe { self.functions.gl.get_error() });
        let errors: Vec<u32> = errors.take(MOST_FLAGS).take_while(|&code| code != glow::NO_ERROR).collect();
        let Some(&first) = errors.first() else { return Ok(()) };
        // A call that failed did not set what the cache says it did.
        self.state.borrow_mut().forget();
        Err(match first {
            _ if errors.contains(&glow::CONTEXT_LOST) => self.lose(),
            glow::OUT_OF_MEMORY => Fault::OutOfMemory,
            code => Fault::Other(code),
        })
    }

    /// Like `check`, but also asks whether the GPU has been reset, which may cost a system call.
    pub(super) fn check_results(&self) -> Result<(), Fault> {
        // SAFETY: the driver offers the function's extension, and the call takes no arguments.
        if self.functions.reset_status.is_some_and(|status| unsafe { status() } != glow::NO_ERROR) {
            return Err(self.lose());
        }
        self.check()
    }

    fn lose(&self) -> Fault {
        self.is_lost.set(true);
        Fault::ContextLost
    }
}
