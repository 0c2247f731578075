//! A start-up probe of how finely varyings find texels, which no specification promises.
//!
//! Each varying runs along a texture and aims not at the centre of each texel, but close to one of its edges. If it still
//! finds every texel, its error is less than that margin.

use std::rc::Rc;

use super::probe::{Probe, texture_of};
use super::{Context, Fault};
use crate::profile::{Limits, Precision, Profile};

/// With smaller textures, next to nothing would run.
const FEWEST_STEPS: u32 = 16;

const VARYINGS: [&str; 4] = ["at0", "at1", "at2", "at3"];

/// The profile's limits, narrowed until varyings find every texel.
///
/// `coordinates` gives the GLSL by which a varying reaches a sampler. It may use `uniform float zero[1]`.
pub fn addressable_limits(
    context: &Rc<Context>,
    profile: &Profile,
    coordinates: fn(&str) -> String,
) -> Result<Limits, Fault> {
    let precision = if profile.numbers.precision == Precision::Fp16 { "mediump" } else { "highp" };
    let [a, b, c, d] = VARYINGS.map(|at| format!("texture2D(numbers, {})", coordinates(at)));
    let fragment = format!(
        "#version 100
precision {precision} float;
uniform {precision} sampler2D numbers;
uniform float zero[1];
varying vec2 at0, at1, at2, at3;
void main() {{
    gl_FragColor = vec4({a}.x, {b}.y, {c}.z, {d}.w);
}}"
    );
    let probe = Probe::with_varyings(context, &VARYINGS, &fragment)?;
    let mut limits = profile.limits;
    while !tells_apart(context, &probe, limits.texture_size, limits.varying_steps)? {
        limits.varying_steps /= 2;
        limits.texture_size = limits.texture_size.min(limits.varying_steps);
        if limits.varying_steps < FEWEST_STEPS {
            return Err(Fault::Unfit("its shaders do not find the texels that they ask for"));
        }
    }
    if limits.texture_size < profile.limits.texture_size {
        log::warn!("this GPU misses texels of large textures, so they are kept to {} a side", limits.texture_size);
    }
    Ok(limits)
}

/// Whether varyings tell this many steps apart, along and down textures of up to this side.
fn tells_apart(context: &Rc<Context>, probe: &Probe<'_>, side: u32, steps: u32) -> Result<bool, Fault> {
    // Half a step would do, but the probe sees only some of the errors that there can be.
    let margin = 0.25 / steps as f32;
    // The centres of an odd number of texels are not exact in binary.
    let odd_side = (side - side / 16) | 1;
    for (length, axis) in [(side, 0), (side, 1), (odd_side, 0), (odd_side, 1)] {
        if !finds_every_texel(context, probe, length, axis, margin)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Two varyings run forwards and two backwards, and of each pair one aims early and one late.
fn finds_every_texel(
    context: &Rc<Context>,
    probe: &Probe<'_>,
    length: u32,
    axis: usize,
    margin: f32,
) -> Result<bool, Fault> {
    let aside = 0.5 / length as f32 - margin;
    let lines = [(1.0, -aside), (1.0, aside), (-1.0, 1.0 - aside), (-1.0, 1.0 + aside)];
    let (size, mappings) = match axis {
        0 => ([length, 1], lines.map(|(change, start)| [change, 0.0, start, 0.5])),
        _ => ([1, length], lines.map(|(change, start)| [0.0, change, 0.5, start])),
    };
    // A prime, so that a lost bit of an address changes the number.
    let number = |texel: u32| (texel % 251) as u8;
    let numbers = texture_of(context, size, &Vec::from_iter((0..length).map(|texel| [number(texel); 4])))?;
    let expected = (0..length).map(|texel| [texel, texel, length - 1 - texel, length - 1 - texel].map(number));
    Ok(probe.draw(size, &mappings, &[], Some(&numbers))?.into_iter().eq(expected))
}
