//! A GL context of the caller's own, made without fragcl.

#![allow(unsafe_code)]

use std::sync::LazyLock;

use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::{device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::display::GlDisplay;

pub static DISPLAY: LazyLock<Display> = LazyLock::new(|| {
    // SAFETY: no native display is passed.
    device::Device::query_devices().unwrap().find_map(|it| unsafe { Display::with_device(&it, None) }.ok()).unwrap()
});

/// A new context, current on this thread, and its functions.
pub fn new_context() -> (PossiblyCurrentContext, glow::Context) {
    let template = ConfigTemplateBuilder::new().with_api(Api::GLES2).with_surface_type(ConfigSurfaceTypes::empty());
    let attributes =
        ContextAttributesBuilder::new().with_context_api(ContextApi::Gles(Some(Version::new(2, 0)))).build(None);
    // SAFETY: no window is named, and the context is current before its functions are loaded.
    unsafe {
        let config = DISPLAY.find_configs(template.build()).unwrap().next().unwrap();
        let context = DISPLAY.create_context(&config, &attributes).unwrap().make_current_surfaceless().unwrap();
        (context, glow::Context::from_loader_function_cstr(|name| DISPLAY.get_proc_address(name)))
    }
}
