//! Plays an application: it has a context of its own, and leaves it in a state that suits no one else.

use std::ffi::{CStr, c_void};
use std::rc::Rc;

use fragcl::{CurrentContext, Device, DeviceOptions, GlTexture};
use glow::{HasContext, PixelPackData, PixelUnpackData};
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::display::GlDisplay;

pub use crate::support::context::DISPLAY;
use crate::support::context::new_context;

/// A function that glow lacks.
pub unsafe fn function<F: Copy>(name: &CStr) -> F {
    let address = DISPLAY.get_proc_address(name);
    assert!(!address.is_null(), "{name:?}");
    // SAFETY: the caller names the function's type.
    unsafe { std::mem::transmute_copy(&address) }
}

/// How fragcl gets the context.
#[derive(Clone, Copy, Debug)]
pub enum Route {
    Loader,
    Glow,
    /// Through a loader that makes the context seem OpenGL ES 2.0 with no extensions.
    Bare,
}

pub struct Application {
    pub gl: Rc<glow::Context>,
    pub context: PossiblyCurrentContext,
}

impl Application {
    pub fn new() -> Application {
        let (context, gl) = new_context();
        Application { gl: Rc::new(gl), context }
    }

    pub fn device(&self, route: Route, profile: &str) -> Device {
        extern "system" fn bare_string(name: u32) -> *const c_void {
            match name {
                glow::VERSION => c"OpenGL ES 2.0".as_ptr().cast(),
                glow::EXTENSIONS => c"".as_ptr().cast(),
                // SAFETY: this is the function's type.
                _ => unsafe { function::<extern "system" fn(u32) -> *const c_void>(c"glGetString")(name) },
            }
        }
        let find = |name: &CStr| match route {
            Route::Bare if name == c"glGetString" => bare_string as *const c_void,
            _ => DISPLAY.get_proc_address(name),
        };
        // SAFETY: each test keeps its application until its devices are gone.
        let context = unsafe {
            match route {
                Route::Glow => CurrentContext::from_glow(Rc::clone(&self.gl)),
                Route::Loader | Route::Bare => CurrentContext::from_loader(find),
            }
        };
        let options = DeviceOptions { profile: Some(profile.into()), ..DeviceOptions::default() };
        Device::in_context(context.unwrap(), &options).unwrap()
    }

    /// A texture with the default parameters, under which it lacks mipmaps. It stays bound.
    pub fn texture(&self, width: usize, height: usize, pixels: &[[u8; 4]]) -> GlTexture {
        assert_eq!(pixels.len(), width * height);
        let (gl, format, data) = (&self.gl, glow::RGBA, PixelUnpackData::Slice(Some(pixels.as_flattened())));
        let [columns, rows] = [width as i32, height as i32];
        // SAFETY: the context is current, and there are as many pixels as GL reads.
        unsafe {
            let texture = gl.create_texture().unwrap();
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            gl.tex_image_2d(glow::TEXTURE_2D, 0, format as i32, columns, rows, 0, format, glow::UNSIGNED_BYTE, data);
            GlTexture::new(texture.0.get(), width, height)
        }
    }

    pub fn pixels(&self, texture: GlTexture) -> Vec<[u8; 4]> {
        let (gl, mut pixels) = (&self.gl, vec![[0; 4]; texture.width * texture.height]);
        let object = glow::NativeTexture(texture.name.try_into().unwrap());
        // SAFETY: the context is current, and there is room for as many pixels as GL writes.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, Some(object), 0);
            let data = PixelPackData::Slice(Some(pixels.as_flattened_mut()));
            gl.read_pixels(0, 0, texture.width as i32, texture.height as i32, glow::RGBA, glow::UNSIGNED_BYTE, data);
        }
        pixels
    }
}
