//! An EGL context that draws to a window.

use std::fmt;
use std::num::NonZeroU32;
use std::rc::Rc;

use glutin::api::egl::config::Config;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::display::Display;
use glutin::api::egl::surface::Surface;
use glutin::config::{ConfigSurfaceTypes, GlConfig};
use glutin::context::PossiblyCurrentGlContext;
use glutin::display::{GetGlDisplay, GlDisplay};
use glutin::error::ErrorKind;
use glutin::surface::{self, GlSurface, SurfaceAttributesBuilder};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawWindowHandle};

use super::headless::{colour_only, create_context, release};
use super::platform::Platform;
use super::{Context, Fault, loader};

/// A context on a window, for [`Device::for_window`](crate::Device::for_window).
pub struct WindowContext(pub(crate) Rc<Context>);

impl WindowContext {
    /// Makes an OpenGL ES context for a window of any crate that supports `raw-window-handle`.
    ///
    /// # Safety
    ///
    /// The window and its display must outlive the device and its buffers.
    pub unsafe fn new(window: &(impl HasWindowHandle + HasDisplayHandle)) -> Result<Self, Fault> {
        // SAFETY: the caller's promise.
        let window = unsafe { Window::new(window) }.map_err(|error| {
            Fault::Embedding(format!("EGL cannot draw to this window with OpenGL ES 2.0 ({error})"))
        })?;
        window.make_current()?;
        // SAFETY: the context is current, and its display finds its functions.
        let functions = unsafe { loader::load(&|name| window.context.display().get_proc_address(name)) };
        Context::new(Box::new(window), functions.ok_or(Fault::ContextLost)?).map(Self)
    }
}

impl fmt::Debug for WindowContext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WindowContext").field(&self.0.info().renderer).finish()
    }
}

struct Window {
    context: PossiblyCurrentContext,
    surface: Surface<surface::WindowSurface>,
}

impl Window {
    /// # Safety
    ///
    /// The window and its display must outlive the result.
    unsafe fn new(window: &(impl HasWindowHandle + HasDisplayHandle)) -> Result<Self, Box<dyn std::error::Error>> {
        let handle = window.window_handle()?.as_raw();
        // SAFETY: the caller's promise.
        let display = unsafe { Display::new(window.display_handle()?.as_raw()) }?;
        // SAFETY: the template names no native window.
        let mut configs: Vec<_> = unsafe { display.find_configs(colour_only(ConfigSurfaceTypes::WINDOW)) }?.collect();
        configs.sort_by_key(|config| (!has_visual_of(config, handle), config.color_buffer_type() != Some(RGB8)));
        let config = configs.first().ok_or(glutin::error::Error::from(ErrorKind::BadConfig))?;
        // Only Wayland takes the size from here, and each frame sets it again.
        let attributes =
            SurfaceAttributesBuilder::<surface::WindowSurface>::new().build(handle, NonZeroU32::MIN, NonZeroU32::MIN);
        // SAFETY: the caller's promise.
        let surface = unsafe { display.create_window_surface(config, &attributes) }?;
        Ok(Self { context: create_context(&display, config)?, surface })
    }
}

const RGB8: glutin::config::ColorBufferType = glutin::config::ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 };

/// An X11 window has its pixel format before it has a surface.
fn has_visual_of(config: &Config, window: RawWindowHandle) -> bool {
    match window {
        RawWindowHandle::Xlib(window) => window.visual_id == std::ffi::c_ulong::from(config.native_visual()),
        RawWindowHandle::Xcb(window) => window.visual_id == NonZeroU32::new(config.native_visual()),
        _ => false,
    }
}

impl Platform for Window {
    fn make_current(&self) -> Result<(), Fault> {
        if self.context.is_current() {
            return Ok(());
        }
        self.context.make_current(&self.surface).map_err(|_| Fault::ContextLost)
    }

    fn begin_frame(&self, size: [u32; 2]) -> Result<(), Fault> {
        let [width, height] = size.map(|extent| NonZeroU32::new(extent).unwrap_or(NonZeroU32::MIN));
        self.surface.resize(&self.context, width, height);
        Ok(())
    }

    fn end_frame(&self) -> Result<(), Fault> {
        self.surface.swap_buffers(&self.context).map_err(|error| match error.error_kind() {
            ErrorKind::ContextLost => Fault::ContextLost,
            _ => Fault::Embedding(format!("the window does not take the frame ({error})")),
        })
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        release(&self.context);
    }
}
