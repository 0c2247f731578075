//! The few things that the executor asks of a GPU, and how OpenGL ES does them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::gl::{self, Fault};
use crate::plan::{Pass, Rect};
use crate::profile::Dialect;

/// Names a texture. The executor chooses it, and never uses it for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureId(pub u64);

/// Names a program likewise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProgramId(pub usize);

/// A pass with everything that it names.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub pass: &'a Pass,
    pub program: ProgramId,
    pub uniforms: &'a [u32],
    pub inputs: &'a [TextureId],
    pub targets: &'a [TextureId],
}

/// Textures and draws. Texels are those of the profile's dialect, and bytes go row after row with no padding.
pub trait Backend {
    /// The new texture holds anything.
    fn create_texture(&mut self, id: TextureId, size: [u32; 2]) -> Result<(), Fault>;
    fn delete_texture(&mut self, id: TextureId);
    fn write(&mut self, id: TextureId, rect: Rect, bytes: &[u8]) -> Result<(), Fault>;
    fn read(&mut self, id: TextureId, rect: Rect, bytes: &mut [u8]) -> Result<(), Fault>;
    fn clear(&mut self, id: TextureId, rect: Rect) -> Result<(), Fault>;
    fn copy(&mut self, from: TextureId, to: TextureId, rect: Rect, corner: [u32; 2]) -> Result<(), Fault>;

    fn create_program(&mut self, id: ProgramId, pass: &Pass) -> Result<(), Fault>;
    fn delete_program(&mut self, id: ProgramId);
    fn draw(&mut self, job: Job<'_>) -> Result<(), Fault>;
    /// Fails if drawing the job would do nothing. It leaves the job's targets alone.
    fn prove(&mut self, job: Job<'_>) -> Result<(), Fault>;
    fn finish(&mut self) -> Result<(), Fault>;
}

pub struct GlBackend {
    context: Rc<gl::Context>,
    dialect: Dialect,
    textures: FxHashMap<TextureId, gl::Texture>,
    programs: FxHashMap<ProgramId, gl::Program>,
}

impl GlBackend {
    pub fn new(context: Rc<gl::Context>, dialect: Dialect) -> Self {
        GlBackend { context, dialect, textures: FxHashMap::default(), programs: FxHashMap::default() }
    }
}

impl Backend for GlBackend {
    fn create_texture(&mut self, id: TextureId, size: [u32; 2]) -> Result<(), Fault> {
        self.textures.insert(id, gl::Texture::new(&self.context, self.dialect, size)?);
        Ok(())
    }

    fn delete_texture(&mut self, id: TextureId) {
        self.textures.remove(&id);
    }

    fn write(&mut self, id: TextureId, rect: Rect, bytes: &[u8]) -> Result<(), Fault> {
        self.textures[&id].write(rect, bytes)
    }

    fn read(&mut self, id: TextureId, rect: Rect, bytes: &mut [u8]) -> Result<(), Fault> {
        self.textures[&id].read(rect, bytes)
    }

    fn clear(&mut self, id: TextureId, rect: Rect) -> Result<(), Fault> {
        self.textures[&id].clear(rect, 0)
    }

    fn copy(&mut self, from: TextureId, to: TextureId, rect: Rect, corner: [u32; 2]) -> Result<(), Fault> {
        self.textures[&to].copy_from(&self.textures[&from], rect, corner)
    }

    fn create_program(&mut self, id: ProgramId, pass: &Pass) -> Result<(), Fault> {
        let samplers = pass.samplers.iter().map(|sampled| sampled.name.as_str());
        self.programs
            .insert(id, gl::Program::new(&self.context, self.dialect, [&pass.vertex, &pass.fragment], samplers)?);
        Ok(())
    }

    fn delete_program(&mut self, id: ProgramId) {
        self.programs.remove(&id);
    }

    fn draw(&mut self, Job { pass, program, uniforms, inputs, targets }: Job<'_>) -> Result<(), Fault> {
        let (program, texture) = (&self.programs[&program], |id| &self.textures[id]);
        pass.pieces().try_for_each(|scissor| {
            let draw = gl::Draw { viewport: pass.region, scissor, mappings: &pass.mappings, uniforms };
            program.draw(draw, inputs.iter().map(texture), targets.iter().map(texture))
        })
    }

    /// Drivers for old GPUs link a shader that is too large, and then skip its draws without an error. This draws the
    /// pass's first fragment over one background, and over another if it comes out the same as the first.
    fn prove(&mut self, Job { pass, program, uniforms, inputs, targets }: Job<'_>) -> Result<(), Fault> {
        let (pixel, viewport) = (Rect::of_size([1, 1]), Rect { x: 0, y: 0, ..pass.region });
        let draw = gl::Draw { viewport, scissor: pixel, mappings: &pass.mappings, uniforms };
        let scratch = targets.iter().map(|_| gl::Texture::new(&self.context, self.dialect, [1, 1]));
        let scratch = scratch.collect::<Result<Vec<_>, _>>()?;
        let mut texel = vec![0; self.dialect.texel_bytes() as usize];
        for background in [0x5a, 0xa5] {
            texel.fill(background);
            scratch[0].write(pixel, &texel)?;
            self.programs[&program].draw(draw, inputs.iter().map(|id| &self.textures[id]), scratch.iter())?;
            scratch[0].read(pixel, &mut texel)?;
            if texel.iter().any(|&byte| byte != background) {
                return Ok(());
            }
        }
        Err(Fault::DrawSkipped)
    }

    fn finish(&mut self) -> Result<(), Fault> {
        self.context.finish()
    }
}
