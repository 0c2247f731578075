//! Runs the hand-written shader for a suite kernel: what an expert would write for that one launch.
//!
//! The shaders know their launch's sizes and scalar arguments, use the driver's own math functions, and ignore
//! infinities, NaNs and denormals. Their results are checked like fragcl's.
//!
//! | a comment in the shader | what it makes of the buffer |
//! |---|---|
//! | `reads: x RGBA8 2048` | a texture of that width, sampled as `x_texture` |
//! | `uniform: x` | the array `uniform vec4 x[]` |
//! | `writes: x RGBA8 2048` | a target, which starts with the buffer's contents |
//! | `writes: x RGBA8 2048 4` | that many targets, each with an equal band of the rows |
//!
//! The files in `gles2/` are GLSL ES 1.00, with one draw for each output. The `Fragments` and `Iterations` comments
//! are for `ci/bench counts`, and leave out loops that every compiler unrolls.

use std::fs;

use crate::bare::{Bare, Format, Target, Texture};
use crate::support::Result;
use crate::support::case::Case;

const FOLDER: &str = "benches/speed/by_hand";

pub struct ByHand {
    bare: Bare,
    inputs: Vec<Texture>,
    /// Each with the index of its buffer.
    outputs: Vec<(usize, Texture)>,
    draws: Vec<(glow::Program, Target)>,
}

impl ByHand {
    pub fn new(kernel: &str, profile: &str, case: &Case) -> Result<ByHand> {
        let read = |name: &str| fs::read_to_string(format!("{FOLDER}/{profile}/{name}"));
        let (vertex, prelude, body) = (read("quad.vert")?, read("prelude.glsl")?, read(&format!("{kernel}.frag"))?);

        let bare = Bare::new()?;
        let (mut inputs, mut samplers, mut uniforms, mut outputs) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for line in body.lines() {
            let ["//", role @ ("reads:" | "uniform:" | "writes:"), name, layout @ ..] =
                &line.split(' ').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let index = case.buffers.iter().position(|buffer| buffer.name == *name).ok_or(line)?;
            let contents = &case.buffers[index].contents[..];
            match (*role, layout) {
                ("uniform:", []) => uniforms.push((*name, contents)),
                ("reads:", [format, width]) => {
                    inputs.push(bare.texture(Format::named(format)?, width.parse()?, contents)?);
                    samplers.push(format!("{name}_texture"));
                }
                ("writes:", [format, width, bands @ ..]) => {
                    let bands: usize = bands.first().unwrap_or(&"1").parse()?;
                    for band in contents.chunks(contents.len() / bands) {
                        outputs.push((index, bare.texture(Format::named(format)?, width.parse()?, band)?));
                    }
                }
                _ => return Err(line.into()),
            }
        }
        let targets: Vec<_> = outputs.iter().map(|&(_, texture)| texture).collect();
        let draw = |(number, textures)| {
            let fragment = format!("{prelude}#define OUTPUT {number}\n{body}");
            Ok((bare.program(&vertex, &fragment, &samplers, &uniforms)?, bare.target(textures)?))
        };
        let at_once = if profile == "gles2" { 1 } else { targets.len() };
        let draws = targets.chunks(at_once).enumerate().map(draw).collect::<Result<_>>()?;
        Ok(ByHand { bare, inputs, outputs, draws })
    }

    pub fn run(&self) -> Result<()> {
        self.draws.iter().try_for_each(|&(program, target)| self.bare.draw(program, &self.inputs, target))
    }

    /// Runs once and returns every buffer.
    pub fn results(&self, case: &Case) -> Result<Vec<Vec<u8>>> {
        self.run()?;
        let mut results = case.contents();
        let mut filled = vec![0; results.len()];
        for &(index, texture) in &self.outputs {
            self.bare.read(self.bare.target(&[texture])?, &mut results[index][filled[index]..])?;
            filled[index] += texture.bytes();
        }
        Ok(results)
    }
}
