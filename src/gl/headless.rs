//! An EGL context that needs no window.

use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;

use glutin::api::egl::config::Config;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::display::Display;
use glutin::api::egl::surface::Surface;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, NotCurrentGlContext, PossiblyCurrentGlContext, Robustness, Version,
};
use glutin::display::{GetDisplayExtensions, GetGlDisplay, GlDisplay};
use glutin::error::{ErrorKind, Result};
use glutin::surface::{PbufferSurface, SurfaceAttributesBuilder};

/// A context of OpenGL ES 2.0, or of the highest version compatible with it.
pub struct Headless {
    context: PossiblyCurrentContext,
    /// Never drawn to. It is there for drivers that make a context current only with a surface.
    surface: Option<Surface<PbufferSurface>>,
}

impl Headless {
    /// Makes a context, current on this thread.
    pub fn new(display: &Display) -> Result<Self> {
        let needs_surface = !display.extensions().contains("EGL_KHR_surfaceless_context");
        let config = config(display, needs_surface)?;
        let create = |robustness| {
            let api = ContextApi::Gles(Some(Version::new(2, 0)));
            let attributes = ContextAttributesBuilder::new().with_context_api(api).with_robustness(robustness);
            // SAFETY: no window handle is passed.
            unsafe { display.create_context(&config, &attributes.build(None)) }
        };
        // Only a robust context says when a watchdog has reset the GPU.
        let context = create(Robustness::RobustLoseContextOnReset).or_else(|_| create(Robustness::NotRobust))?;
        let surface = needs_surface.then(|| {
            let attributes = SurfaceAttributesBuilder::<PbufferSurface>::new().build(NonZeroU32::MIN, NonZeroU32::MIN);
            // SAFETY: the configuration supports pbuffers, and this one has a single pixel.
            unsafe { display.create_pbuffer_surface(&config, &attributes) }
        });
        let headless = Self { context: context.treat_as_possibly_current(), surface: surface.transpose()? };
        headless.make_current()?;
        Ok(headless)
    }

    /// Makes this the thread's context, unless it already is.
    pub fn make_current(&self) -> Result<()> {
        match &self.surface {
            _ if self.context.is_current() => Ok(()),
            Some(surface) => self.context.make_current(surface),
            None => self.context.make_current_surfaceless(),
        }
    }

    /// The address of a GL function, or null.
    pub fn function(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }
}

fn config(display: &Display, needs_surface: bool) -> Result<Config> {
    let surfaces = if needs_surface { ConfigSurfaceTypes::PBUFFER } else { ConfigSurfaceTypes::empty() };
    let template = ConfigTemplateBuilder::new().with_api(Api::GLES2).with_surface_type(surfaces);
    let template = template.with_alpha_size(0).with_depth_size(0).with_stencil_size(0).build();
    // SAFETY: the template names no native window.
    unsafe { display.find_configs(template) }?.next().ok_or_else(|| ErrorKind::BadConfig.into())
}

impl Drop for Headless {
    fn drop(&mut self) {
        // EGL frees a context only once it is no longer current.
        if self.context.is_current()
            && let Err(error) = self.context.make_not_current_in_place()
        {
            log::warn!("cannot release a GL context: {error}");
        }
    }
}
