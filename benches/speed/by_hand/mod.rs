//! Runs the hand-written shader for a suite kernel: what an expert would write for that one launch.
//!
//! The shaders know their launch's sizes and scalar arguments, use the driver's own math functions, and ignore
//! infinities, NaNs and denormals. Their results are checked like fragcl's.
//!
//! `// reads: x RGBA8 2048` makes buffer `x` a texture of that width, sampled as `x_texture`. `// writes:` makes it
//! a target, which starts with the buffer's contents. The files in `gles2/` are GLSL ES 1.00 with one draw for each
//! output, and serve `native` too where it has none of its own.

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
        let dialect = if fs::exists(format!("{FOLDER}/{profile}/{kernel}.frag"))? { profile } else { "gles2" };
        let read = |name: &str| fs::read_to_string(format!("{FOLDER}/{dialect}/{name}"));
        let (vertex, prelude, body) = (read("quad.vert")?, read("prelude.glsl")?, read(&format!("{kernel}.frag"))?);

        let bare = Bare::new()?;
        let (mut inputs, mut samplers, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for line in body.lines() {
            let ["//", role @ ("reads:" | "writes:"), name, format, width] = line.split(' ').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let index = case.buffers.iter().position(|buffer| buffer.name == name).ok_or(line)?;
            let texture = bare.texture(Format::named(format)?, width.parse()?, &case.buffers[index].contents)?;
            if role == "reads:" {
                inputs.push(texture);
                samplers.push(format!("{name}_texture"));
            } else {
                outputs.push((index, texture));
            }
        }
        let targets: Vec<_> = outputs.iter().map(|&(_, texture)| texture).collect();
        let draw = |(number, textures)| {
            let fragment = format!("{prelude}#define OUTPUT {number}\n{body}");
            Ok((bare.program(&vertex, &fragment, &samplers)?, bare.target(textures)?))
        };
        let at_once = if dialect == "gles2" { 1 } else { targets.len() };
        let draws = targets.chunks(at_once).enumerate().map(draw).collect::<Result<_>>()?;
        Ok(ByHand { bare, inputs, outputs, draws })
    }

    pub fn run(&self) -> Result<()> {
        self.draws.iter().try_for_each(|&(program, target)| self.bare.draw(program, &self.inputs, target))
    }

    /// Runs once and returns every buffer.
    pub fn results(&self, case: &Case) -> Result<Vec<Vec<u8>>> {
        self.run()?;
        let mut results: Vec<_> = case.buffers.iter().map(|buffer| buffer.contents.clone()).collect();
        for &(index, texture) in &self.outputs {
            self.bare.read(self.bare.target(&[texture])?, &mut results[index])?;
        }
        Ok(results)
    }
}
