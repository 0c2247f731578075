//! Turns a function that finds GL's entry points into a table of them.

use std::ffi::{CStr, c_void};
use std::fmt;
use std::sync::Arc;

use glow::HasContext;

type Replace = dyn Fn(&CStr, *const c_void) -> *const c_void + Send + Sync;

/// Replaces entry points of the driver as a device loads them, to trace calls or to inject faults.
#[derive(Clone)]
pub struct Interceptor(Arc<Replace>);

impl Interceptor {
    /// `replace` gets each function's name and address, which may be null, and returns the address to call instead.
    ///
    /// # Safety
    ///
    /// Every replacement must have the signature of the function that it stands for, stay valid while the device lives,
    /// and touch no memory that the function would not.
    pub unsafe fn new(replace: impl Fn(&CStr, *const c_void) -> *const c_void + Send + Sync + 'static) -> Self {
        Self(Arc::new(replace))
    }

    pub(super) fn replace(&self, name: &CStr, address: *const c_void) -> *const c_void {
        (self.0)(name, address)
    }
}

impl fmt::Debug for Interceptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Interceptor")
    }
}

type GetString = unsafe extern "system" fn(u32) -> *const u8;
type GetResetStatus = unsafe extern "system" fn() -> u32;

/// The entry points of one context.
pub struct Functions {
    pub gl: glow::Context,
    /// `glGetGraphicsResetStatus`, which glow lacks.
    pub reset_status: Option<GetResetStatus>,
}

/// An extension, and its name for a function.
type Extension = (&'static str, &'static CStr);

const DRAW_BUFFERS: [Extension; 2] =
    [("GL_EXT_draw_buffers", c"glDrawBuffersEXT"), ("GL_NV_draw_buffers", c"glDrawBuffersNV")];

const RESET_STATUS: [Extension; 2] =
    [("GL_KHR_robustness", c"glGetGraphicsResetStatusKHR"), ("GL_EXT_robustness", c"glGetGraphicsResetStatusEXT")];

/// Loads the current context's functions, or gives `None` if it does not answer.
///
/// # Safety
///
/// An OpenGL ES context must be current, and `find` must return null or the address of that context's function.
pub unsafe fn load(find: &dyn Fn(&CStr) -> *const c_void) -> Option<Functions> {
    // SAFETY: by the caller's promise each address is null, which becomes `None`, or a function of the type named here.
    unsafe {
        // glow panics on a context that gives no version.
        let get_string = std::mem::transmute::<*const c_void, Option<GetString>>(find(c"glGetString"))?;
        if get_string(glow::VERSION).is_null() {
            return None;
        }
        let mut gl = glow::Context::from_loader_function_cstr(find);
        let reset_status = offered(&gl, &RESET_STATUS)
            .and_then(|(_, name)| std::mem::transmute::<*const c_void, Option<GetResetStatus>>(find(name)));
        // A loader returns an address even for a function that the context lacks, so only the extensions can choose.
        if let Some((_, alias)) = offered(&gl, &DRAW_BUFFERS).filter(|_| gl.version().major < 3) {
            gl = glow::Context::from_loader_function_cstr(|name| {
                find(if name == c"glDrawBuffers" { alias } else { name })
            });
        }
        Some(Functions { gl, reset_status })
    }
}

/// The extension that gives GLSL ES 1.00 several outputs.
pub fn draw_buffers_extension(gl: &glow::Context) -> Option<&'static str> {
    offered(gl, &DRAW_BUFFERS).map(|(extension, _)| extension)
}

fn offered(gl: &glow::Context, choices: &[Extension]) -> Option<Extension> {
    choices.iter().copied().find(|(extension, _)| gl.supported_extensions().contains(*extension))
}
