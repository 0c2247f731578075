//! An EGL context that needs no window.

use std::ffi::CStr;
use std::num::NonZeroU32;
use std::rc::Rc;

use glutin::api::egl::config::Config;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::display::Display;
use glutin::api::egl::surface::Surface;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplate, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, NotCurrentGlContext, PossiblyCurrentGlContext, Robustness, Version,
};
use glutin::display::{GetDisplayExtensions, GetGlDisplay, GlDisplay};
use glutin::error::{ErrorKind, Result};
use glutin::surface::{PbufferSurface, SurfaceAttributesBuilder};

use super::platform::Platform;
use super::{Context, Fault, Interceptor, loader};

/// A context of OpenGL ES 2.0, or of the highest version compatible with it.
pub struct Headless {
    context: PossiblyCurrentContext,
    /// Never drawn to. It is there for drivers that make a context current only with a surface.
    surface: Option<Surface<PbufferSurface>>,
}

impl Headless {
    pub fn new(display: &Display) -> Result<Self> {
        let needs_surface = !display.extensions().contains("EGL_KHR_surfaceless_context");
        let config = config(display, needs_surface)?;
        let context = create_context(display, &config)?;
        let surface = needs_surface.then(|| {
            let attributes = SurfaceAttributesBuilder::<PbufferSurface>::new().build(NonZeroU32::MIN, NonZeroU32::MIN);
            // SAFETY: the configuration supports pbuffers, and this one has a single pixel.
            unsafe { display.create_pbuffer_surface(&config, &attributes) }
        });
        Ok(Self { context, surface: surface.transpose()? })
    }

    pub fn into_context(self, interceptor: Option<&Interceptor>) -> std::result::Result<Rc<Context>, Fault> {
        let find = |name: &CStr| {
            let address = self.context.display().get_proc_address(name);
            interceptor.map_or(address, |interceptor| interceptor.replace(name, address))
        };
        self.make_current()?;
        // SAFETY: the context is current, and the addresses are its own or those that the interceptor vouches for.
        let functions = unsafe { loader::load(&find) }.ok_or(Fault::ContextLost)?;
        Context::new(Box::new(self), functions)
    }
}

impl Platform for Headless {
    fn make_current(&self) -> std::result::Result<(), Fault> {
        let made = match &self.surface {
            _ if self.context.is_current() => Ok(()),
            Some(surface) => self.context.make_current(surface),
            None => self.context.make_current_surfaceless(),
        };
        made.map_err(|_| Fault::ContextLost)
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        release(&self.context);
    }
}

fn config(display: &Display, needs_surface: bool) -> Result<Config> {
    let surfaces = if needs_surface { ConfigSurfaceTypes::PBUFFER } else { ConfigSurfaceTypes::empty() };
    // SAFETY: the template names no native window.
    unsafe { display.find_configs(colour_only(surfaces)) }?.next().ok_or_else(|| ErrorKind::BadConfig.into())
}

pub fn colour_only(surfaces: ConfigSurfaceTypes) -> ConfigTemplate {
    let template = ConfigTemplateBuilder::new().with_api(Api::GLES2).with_surface_type(surfaces);
    template.with_alpha_size(0).with_depth_size(0).with_stencil_size(0).build()
}

pub fn create_context(display: &Display, config: &Config) -> Result<PossiblyCurrentContext> {
    let create = |robustness| {
        let api = ContextApi::Gles(Some(Version::new(2, 0)));
        let attributes = ContextAttributesBuilder::new().with_context_api(api).with_robustness(robustness);
        // SAFETY: no window handle is passed.
        unsafe { display.create_context(config, &attributes.build(None)) }
    };
    // Only a robust context says when a watchdog has reset the GPU.
    let context = create(Robustness::RobustLoseContextOnReset).or_else(|_| create(Robustness::NotRobust))?;
    Ok(context.treat_as_possibly_current())
}

/// EGL frees a context only once it is no longer current.
pub fn release(context: &PossiblyCurrentContext) {
    if context.is_current()
        && let Err(error) = context.make_not_current_in_place()
    {
        log::warn!("cannot release a GL context: {error}");
    }
}
