//! A copy of a texture that the GPU makes in its own time, in memory that the host can map. OpenGL ES 3.0 has them.

use std::rc::Rc;

use glow::{HasContext, PixelPackData};

use super::{Context, Fault, Texture};
use crate::plan::Rect;
use crate::profile::Dialect;

const TEXEL_BYTES: usize = 16;

pub struct PackBuffer {
    context: Rc<Context>,
    name: glow::Buffer,
    size: [u32; 2],
}

impl PackBuffer {
    /// Starts to copy a texture of this size, and does not wait.
    pub fn start(texture: &Texture, size: [u32; 2]) -> Result<Self, Fault> {
        assert_eq!(texture.dialect, Dialect::Es300);
        let gl = texture.context.attach(std::iter::once(texture))?;
        // SAFETY: the context is current.
        let name = unsafe { gl.create_buffer() }.map_err(|_| Fault::OutOfMemory)?;
        let buffer = PackBuffer { context: Rc::clone(&texture.context), name, size };
        let [width, height] = size.map(u32::cast_signed);
        // SAFETY: the context is current, and the pixels go to a buffer object, whose size GL checks.
        unsafe {
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, Some(name));
            gl.buffer_data_size(glow::PIXEL_PACK_BUFFER, width * height * TEXEL_BYTES as i32, glow::STREAM_READ);
            gl.read_pixels(0, 0, width, height, glow::RGBA_INTEGER, glow::UNSIGNED_INT, PixelPackData::BufferOffset(0));
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
        }
        buffer.context.check().map(|()| buffer)
    }

    /// Fills `bytes` from a rectangle, row after row, once the copy is done.
    pub fn read(&self, rect: Rect, bytes: &mut [u8]) -> Result<(), Fault> {
        let gl = self.context.current()?;
        let stride = self.size[0] as usize * TEXEL_BYTES;
        let (start, length) = (rect.y as usize * stride, rect.height as usize * stride);
        // SAFETY: the context is current, and the slice is the range that GL has mapped, used only until it is unmapped.
        let is_whole = unsafe {
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, Some(self.name));
            let mapped = gl.map_buffer_range(glow::PIXEL_PACK_BUFFER, start as i32, length as i32, glow::MAP_READ_BIT);
            if !mapped.is_null() {
                let rows = std::slice::from_raw_parts(mapped, length).chunks(stride);
                for (to, row) in bytes.chunks_mut(rect.width as usize * TEXEL_BYTES).zip(rows) {
                    to.copy_from_slice(&row[rect.x as usize * TEXEL_BYTES..][..to.len()]);
                }
                gl.unmap_buffer(glow::PIXEL_PACK_BUFFER);
            }
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            !mapped.is_null()
        };
        self.context.check_results().and(if is_whole { Ok(()) } else { Err(Fault::OutOfMemory) })
    }
}

impl Drop for PackBuffer {
    fn drop(&mut self) {
        if let Ok(gl) = self.context.made_current() {
            // SAFETY: the context is current.
            unsafe { gl.delete_buffer(self.name) };
        }
    }
}
