//! Vertex attributes: one binding where there are vertex array objects, and otherwise each part that fragcl changes.

use std::num::NonZeroU32;

use glow::HasContext;

use super::binding;
use crate::gl::loader::{AttributeFunctions, Functions, Vertices};
use crate::gl::state::CORNER_LOCATION;

pub enum Attributes {
    Object(Option<glow::VertexArray>),
    Loose { functions: AttributeFunctions, enabled: Vec<u32>, corner: Source },
}

/// Where an attribute's values come from.
pub struct Source {
    buffer: Option<glow::Buffer>,
    size: i32,
    ty: u32,
    normalized: u8,
    stride: i32,
    pointer: *const std::ffi::c_void,
}

impl Attributes {
    pub unsafe fn take(functions: &Functions) -> Attributes {
        let gl = &**functions.gl;
        // SAFETY: the context is current, and each parameter is a single value.
        unsafe {
            let Some(Vertices::Loose(functions)) = functions.vertices else {
                return Attributes::Object(binding(gl, glow::VERTEX_ARRAY_BINDING).map(glow::NativeVertexArray));
            };
            let get = |index, name| {
                let mut value = 0;
                (functions.get)(index, name, &mut value);
                value
            };
            let all = 0..gl.get_parameter_i32(glow::MAX_VERTEX_ATTRIBS).cast_unsigned();
            let enabled: Vec<u32> = all.filter(|&index| get(index, glow::VERTEX_ATTRIB_ARRAY_ENABLED) != 0).collect();
            enabled.iter().for_each(|&index| gl.disable_vertex_attrib_array(index));

            let get = |name| get(CORNER_LOCATION, name);
            let buffer = NonZeroU32::new(get(glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING).cast_unsigned());
            let mut corner = Source {
                buffer: buffer.map(glow::NativeBuffer),
                size: get(glow::VERTEX_ATTRIB_ARRAY_SIZE),
                ty: get(glow::VERTEX_ATTRIB_ARRAY_TYPE).cast_unsigned(),
                normalized: (get(glow::VERTEX_ATTRIB_ARRAY_NORMALIZED) != 0).into(),
                stride: get(glow::VERTEX_ATTRIB_ARRAY_STRIDE),
                pointer: std::ptr::null(),
            };
            (functions.get_pointer)(CORNER_LOCATION, glow::VERTEX_ATTRIB_ARRAY_POINTER, &mut corner.pointer);
            Attributes::Loose { functions, enabled, corner }
        }
    }

    /// Changes the binding of `GL_ARRAY_BUFFER`.
    pub unsafe fn restore(self, gl: &glow::Context) {
        // SAFETY: the context is current, and every value came from it.
        unsafe {
            match self {
                Attributes::Object(object) => gl.bind_vertex_array(object),
                Attributes::Loose { functions, enabled, corner } => {
                    let Source { buffer, size, ty, normalized, stride, pointer } = corner;
                    gl.bind_buffer(glow::ARRAY_BUFFER, buffer);
                    (functions.set_pointer)(CORNER_LOCATION, size, ty, normalized, stride, pointer);
                    gl.disable_vertex_attrib_array(CORNER_LOCATION);
                    enabled.into_iter().for_each(|index| gl.enable_vertex_attrib_array(index));
                }
            }
        }
    }
}
