//! Draws that move 8-bit RGBA pixels between a buffer's tiles and other textures or a window.
//!
//! The buffer has one row of pixels in each row of texels: a pixel to a texel in GLSL ES 1.00, and four in 3.00.

use std::collections::hash_map::Entry;
use std::num::NonZeroU32;
use std::ops::Range;
use std::rc::Rc;

use glow::HasContext;
use rustc_hash::FxHashMap;

use super::external::external_extension;
use super::saved::binding;
use super::texture::NEAREST_TEXEL;
use super::{Context, Draw, Fault, Program, Texture, glsl};
use crate::plan::Rect;
use crate::profile::Dialect;

const TEXTURE_EXTERNAL: u32 = 0x8d65;
const TEXTURE_BINDING_EXTERNAL: u32 = 0x8d67;

/// Names a texture of the device's GL context. It does not own the texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlTexture {
    /// What `glGenTextures` gave. For a `glow::Texture` it is `texture.0.get()`.
    pub name: u32,
    /// The pixels in a row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// Whether its target is `GL_TEXTURE_EXTERNAL_OES` and not `GL_TEXTURE_2D`. Such a texture can only be read.
    pub is_external: bool,
}

impl GlTexture {
    /// A `GL_TEXTURE_2D`.
    pub fn new(name: u32, width: usize, height: usize) -> Self {
        GlTexture { name, width, height, is_external: false }
    }

    /// Its target, and the name of that target's binding.
    pub(super) fn target(self) -> (u32, u32) {
        match self.is_external {
            true => (TEXTURE_EXTERNAL, TEXTURE_BINDING_EXTERNAL),
            false => (glow::TEXTURE_2D, glow::TEXTURE_BINDING_2D),
        }
    }

    /// The context must be current.
    fn object(self, gl: &glow::Context) -> Result<glow::Texture, Fault> {
        // SAFETY: the context is current.
        let exists = |&texture: &glow::Texture| unsafe { gl.is_texture(texture) };
        let texture = NonZeroU32::new(self.name).map(glow::NativeTexture).filter(exists);
        texture.ok_or_else(|| Fault::Embedding(format!("the device's context has no texture {}", self.name)))
    }
}

/// Where pixels go.
#[derive(Clone, Copy)]
pub enum Destination {
    Texture(GlTexture),
    /// The window, which has this size. The first row is at its top.
    Window([u32; 2]),
}

/// A texture of a buffer, and which rows of the picture it holds.
pub struct Tile<'a> {
    pub texture: &'a Texture,
    pub rows: Range<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Direction {
    In {
        is_external: bool,
    },
    Out,
    /// From one buffer's texture to another.
    Across,
}

/// Holds the programs, each compiled when it is first needed.
pub struct PixelMover {
    context: Rc<Context>,
    dialect: Dialect,
    programs: FxHashMap<Direction, Program>,
}

impl PixelMover {
    pub fn new(context: Rc<Context>, dialect: Dialect) -> Self {
        PixelMover { context, dialect, programs: FxHashMap::default() }
    }

    fn program(&mut self, direction: Direction) -> Result<&Program, Fault> {
        Ok(match self.programs.entry(direction) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let [vertex, fragment] = shaders(self.dialect, direction);
                new.insert(Program::new(&self.context, self.dialect, [&vertex, &fragment], ["source"].into_iter())?)
            }
        })
    }

    /// Draws a rectangle of one texture into another, from `corner` on.
    pub fn copy(&mut self, source: &Texture, rect: Rect, target: &Texture, corner: [u32; 2]) -> Result<(), Fault> {
        let texels = [rect.width, rect.height, rect.x, rect.y].map(|texels| texels as f32);
        self.draw_across(source, texels, target, Rect { x: corner[0], y: corner[1], ..rect })
    }

    /// Fills a rectangle of one texture with a texel of another.
    pub fn spread(&mut self, source: &Texture, [x, y]: [u32; 2], target: &Texture, rect: Rect) -> Result<(), Fault> {
        self.draw_across(source, [0.0, 0.0, x as f32 + 0.5, y as f32 + 0.5], target, rect)
    }

    /// `texels` is a mapping that counts the source's texels.
    fn draw_across(
        &mut self,
        source: &Texture,
        texels: [f32; 4],
        target: &Texture,
        viewport: Rect,
    ) -> Result<(), Fault> {
        let Rect { width, height, .. } = source.bounds();
        let mapping = std::array::from_fn(|at| texels[at] / [width, height][at % 2] as f32);
        let draw = Draw { viewport, scissor: viewport, mappings: &[mapping], uniforms: &[] };
        self.program(Direction::Across)?.draw(draw, std::iter::once(source), std::iter::once(target))
    }

    /// Writes a piece of a tile.
    pub fn import(&mut self, source: GlTexture, tile: &Tile<'_>, piece: Rect) -> Result<(), Fault> {
        let (context, dialect) = (Rc::clone(&self.context), self.dialect);
        let gl = context.current()?;
        let (texture, (target, _)) = (source.object(gl)?, source.target());
        let program = self.program(Direction::In { is_external: source.is_external })?;
        let (width, height) = (source.width as u32, source.height as f32);
        let columns = width.div_ceil(dialect.texel_bytes() / 4);
        let across = if dialect == Dialect::Es100 { 1.0 } else { columns as f32 };
        let (viewport, rows) = (Rect::of_size([columns, tile.rows.len() as u32]), &tile.rows);
        let mappings = &[[across, rows.len() as f32 / height, 0.0, rows.start as f32 / height]];
        let draw = Draw { viewport, scissor: piece, mappings, uniforms: &[width, 0, 0, 0] };
        // With its own filter, a texture that lacks mipmaps would sample as black.
        // SAFETY: the context is current.
        context.with_bound(source, texture, || unsafe {
            let earlier = NEAREST_TEXEL.map(|(name, _)| (name, gl.get_tex_parameter_i32(target, name)));
            NEAREST_TEXEL.into_iter().for_each(|(name, value)| gl.tex_parameter_i32(target, name, value.cast_signed()));
            let drawn = program.draw(draw, std::iter::empty(), std::iter::once(tile.texture));
            earlier.into_iter().for_each(|(name, value)| gl.tex_parameter_i32(target, name, value));
            drawn
        })
    }

    /// Draws a picture of `size`, stretched over all of the destination.
    pub fn export(&mut self, tiles: &[Tile<'_>], size: [u32; 2], destination: Destination) -> Result<(), Fault> {
        let (context, dialect) = (Rc::clone(&self.context), self.dialect);
        let gl = context.current()?;
        let program = self.program(Direction::Out)?;
        let draw_tiles = |[width, height]: [u32; 2], upside_down: bool| {
            tiles.iter().try_for_each(|Tile { texture, rows }| {
                let scaled = |row: u32| (u64::from(row) * u64::from(height) / u64::from(size[1])) as u32;
                let (first, last) = (scaled(rows.start), scaled(rows.end));
                let y = if upside_down { height - last } else { first };
                let viewport = Rect { x: 0, y, width, height: last - first };
                let [across, down] = if dialect == Dialect::Es100 { [1; 2] } else { [size[0], rows.len() as u32] };
                let [across, down] = [across as f32, down as f32];
                let mappings = &[if upside_down { [across, -down, 0.0, down] } else { [across, down, 0.0, 0.0] }];
                let draw = Draw { viewport, scissor: viewport, mappings, uniforms: &[] };
                program.draw_to_framebuffer(draw, std::iter::once(*texture))
            })
        };
        match destination {
            Destination::Window(window) => context.draw_frame(window, || draw_tiles(window, true)),
            Destination::Texture(target) => {
                let texture = target.object(gl)?;
                // SAFETY: the context is current.
                let attached = unsafe { context.state.borrow_mut().attach(gl, std::iter::once(texture)) };
                let drawn = match attached {
                    Ok(()) => draw_tiles(size, false),
                    Err(_) => Err(Fault::Embedding(format!("texture {} cannot be drawn to", target.name))),
                };
                // SAFETY: the context is current.
                unsafe { context.state.borrow_mut().detach(gl) };
                let checked = context.check();
                drawn.and(checked)
            }
        }
    }
}

impl Context {
    /// Runs `action` with a texture that is not a buffer's on the first unit, which is the active one.
    pub(super) fn with_bound(
        &self,
        kind: GlTexture,
        texture: glow::Texture,
        action: impl FnOnce() -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (gl, (target, target_binding)) = (self.current()?, kind.target());
        // SAFETY: the context is current.
        unsafe {
            self.state.borrow_mut().activate(gl, 0);
            let earlier = binding(gl, target_binding).map(glow::NativeTexture);
            gl.bind_texture(target, Some(texture));
            self.check().map_err(|fault| match fault {
                Fault::Other(_) => Fault::Embedding(format!("texture {} has another target", kind.name)),
                fault => fault,
            })?;
            let outcome = action();
            gl.bind_texture(target, earlier);
            outcome
        }
    }
}

fn shaders(dialect: Dialect, direction: Direction) -> [String; 2] {
    let sampler = match direction {
        Direction::In { is_external: true } => {
            format!("#extension {} : require\n#define SAMPLER samplerExternalOES", external_extension(dialect))
        }
        _ => "#define SAMPLER sampler2D".into(),
    };
    let fragment = match (dialect, direction) {
        (Dialect::Es100, _) => COPY,
        (Dialect::Es300, Direction::In { .. }) => PACK,
        (Dialect::Es300, Direction::Out) => UNPACK,
        (Dialect::Es300, Direction::Across) => COPY_WORDS,
    };
    let floats = if dialect == Dialect::Es100 { glsl::BEST_FLOATS } else { "" };
    [glsl::quad(dialect, &["at"]), [glsl::version(dialect), &sampler, floats, fragment].concat()]
}

const COPY: &str = "
uniform mediump SAMPLER source;
varying vec2 at;
void main() {
    gl_FragColor = texture2D(source, at);
}";

const COPY_WORDS: &str = "
precision highp float;
precision highp int;
uniform highp usampler2D source;
in vec2 at;
out uvec4 texel;
void main() {
    texel = texture(source, at);
}";

/// `at.x` counts texels of the target. Past the end of a row it writes zeros, as padding must be.
const PACK: &str = "
precision highp float;
precision highp int;
uniform highp SAMPLER source;
uniform uvec4 u[1];
in vec2 at;
out uvec4 texel;
uint pixel(uint x) {
    vec4 colour = texture(source, vec2((float(x) + 0.5) / float(u[0].x), at.y));
    uvec4 bytes = uvec4(clamp(colour, 0.0, 1.0) * 255.0 + 0.5) << uvec4(0, 8, 16, 24);
    return x < u[0].x ? bytes.r | bytes.g | bytes.b | bytes.a : 0u;
}
void main() {
    uint x = 4u * uint(at.x);
    texel = uvec4(pixel(x), pixel(x + 1u), pixel(x + 2u), pixel(x + 3u));
}";

/// `at` counts pixels.
const UNPACK: &str = "
precision highp float;
precision highp int;
uniform highp usampler2D source;
in vec2 at;
out vec4 colour;
void main() {
    ivec2 pixel = ivec2(at);
    uvec4 texel = texelFetch(source, ivec2(pixel.x >> 2, pixel.y), 0);
    uvec2 pair = (pixel.x & 2) == 0 ? texel.xy : texel.zw;
    uint word = (pixel.x & 1) == 0 ? pair.x : pair.y;
    colour = vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
}";
