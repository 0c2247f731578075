//! The few calls of EGL that concern whichever context is current, be it fragcl's or the application's.

use std::ffi::{CStr, c_char, c_void};
use std::sync::LazyLock;

use libloading::Library;

pub type Handle = *const c_void;

pub struct Egl {
    current_context: unsafe extern "system" fn() -> Handle,
    current_display: unsafe extern "system" fn() -> Handle,
    error: unsafe extern "system" fn() -> i32,
    function: unsafe extern "system" fn(*const c_char) -> *const c_void,
    string: unsafe extern "system" fn(Handle, i32) -> *const c_char,
    _library: Library,
}

impl Egl {
    /// `None` unless the thread's context is one of EGL's.
    pub fn current() -> Option<&'static Egl> {
        static EGL: LazyLock<Option<Egl>> = LazyLock::new(|| Egl::load().ok());
        EGL.as_ref().filter(|egl| !egl.context().is_null())
    }

    fn load() -> Result<Egl, libloading::Error> {
        // SAFETY: libEGL's initialisers have no preconditions, the types are those of egl.h, and the library is kept.
        unsafe {
            let library = Library::new("libEGL.so.1").or_else(|_| Library::new("libEGL.so"))?;
            Ok(Egl {
                current_context: *library.get(b"eglGetCurrentContext")?,
                current_display: *library.get(b"eglGetCurrentDisplay")?,
                error: *library.get(b"eglGetError")?,
                function: *library.get(b"eglGetProcAddress")?,
                string: *library.get(b"eglQueryString")?,
                _library: library,
            })
        }
    }

    /// The thread's context, or null.
    pub fn context(&self) -> Handle {
        // SAFETY: the call has no preconditions.
        unsafe { (self.current_context)() }
    }

    /// The display of the thread's context.
    pub fn display(&self) -> Handle {
        // SAFETY: the call has no preconditions.
        unsafe { (self.current_display)() }
    }

    pub fn error(&self) -> i32 {
        // SAFETY: the call has no preconditions.
        unsafe { (self.error)() }
    }

    /// The address of a function of EGL or GL, or null.
    pub fn function(&self, name: &CStr) -> *const c_void {
        // SAFETY: the name ends in a zero byte.
        unsafe { (self.function)(name.as_ptr()) }
    }

    /// Whether the display of the thread's context has an extension.
    pub fn offers(&self, extension: &str) -> bool {
        const EXTENSIONS: i32 = 0x3055;
        // SAFETY: EGL checks the display, and returns null or a string that lives as long as the display does.
        unsafe {
            let list = (self.string)(self.display(), EXTENSIONS);
            !list.is_null() && CStr::from_ptr(list).to_string_lossy().split(' ').any(|name| name == extension)
        }
    }
}
