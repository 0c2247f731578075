//! Works out a device's profile: from its queries, from its name, and for the rest by running small shaders.
//!
//! Precision is never taken from `glGetShaderPrecisionFormat`, which on Mesa says binary32 whatever the GPU.

use std::rc::Rc;

use super::colours::check_every_byte;
use super::family::Family;
use super::{Context, DeviceInfo, Draw, Fault, Program, Texture, glsl};
use crate::plan::Rect;
use crate::profile::{Dialect, Loops, Precision, Profile, Quirk};

/// The device's own profile. Without `run_probes`, what only a probe could show is taken to be in order.
pub fn native_profile(context: &Rc<Context>, run_probes: bool) -> Result<Profile, Fault> {
    let (reported, info) = (context.reported_profile()?, context.info());
    let family = Family::of(&info.renderer);
    let mut profile = info.expected_profile(reported);
    if !run_probes || !needs_probes(info) {
        return Ok(profile);
    }

    let arithmetic = Probe::new(context, ARITHMETIC)?;
    // ES 3.0 promises binary32.
    if family.is_none() && profile.dialect == Dialect::Es100 {
        profile.numbers.precision = arithmetic.measure_precision()?;
    }
    (profile.numbers.exact_exp2, profile.numbers.special_values) =
        arithmetic.measure_functions(profile.numbers.precision)?;
    measure_rounding(context, &mut profile)?;
    profile.numbers.exact_texels = profile.numbers.precision == Precision::Fp32 && has_exact_texels(context)?;
    // The counter of the loop probe needs 17 bits.
    let loops_are_known = family.is_some() && info.is_mesa();
    if !loops_are_known && profile.limits.loops == Loops::Any && profile.numbers.precision != Precision::Fp16 {
        measure_loops(context, &mut profile)?;
    }
    if family.is_none() && profile.dialect == Dialect::Es300 && !renders_words(context)? {
        profile = Profile { dialect: Dialect::Es100, ..profile.clone() }.narrowed_to(&profile);
    }
    if profile.dialect == Dialect::Es100 {
        check_every_byte(context)?;
    }
    Ok(profile)
}

/// Mesa's software renderers are the same on every machine.
pub fn needs_probes(info: &DeviceInfo) -> bool {
    !matches!(Family::of(&info.renderer), Some(Family::Llvmpipe | Family::Softpipe))
}

/// The text of a probe that has the one varying `at`, and up to three uniforms.
fn whole_shader(body: &str) -> String {
    [glsl::version(Dialect::Es100), glsl::BEST_FLOATS, "\nvarying vec2 at;\nuniform vec4 u[3];", body].concat()
}

/// Every operand is a uniform of its own, so that the driver's compiler can fold nothing.
const ARITHMETIC: &str = "
void main() {
    float one = u[0].x, also_one = u[0].y, two = u[0].z, zero = u[0].w;
    float n = floor(at.x * u[1].y) + u[1].x;
    float infinity = u[2].x, nan = infinity - u[2].z;
    gl_FragColor = vec4(
        float(one + u[1].z > also_one),
        float(one + u[1].w > also_one),
        float(exp2(n + one) == two * exp2(n)) * float(exp2(zero) == one),
        float(infinity == u[2].z) - float(nan >= zero) - float(nan <= zero));
}";

/// Each channel is 1 where the GPU does as IEEE 754 says: in rounding, division, overflow and comparison.
const ROUNDING: &str = "
void main() {
    float one = u[0].x, also_one = u[0].y, epsilon = u[0].z;
    bool sum_rises = one + 0.75 * epsilon > also_one;
    bool product_rises = (one + epsilon) * (1.5 * also_one + epsilon) > u[0].w;
    float n = floor(at.x * u[1].x) + one, also_n = floor(at.x * u[1].x) + also_one;
    vec4 quotients = vec4(1.0, 3.0, 5.0, 7.0) * one;
    gl_FragColor = vec4(
        float(sum_rises) * float(product_rises),
        float(n * quotients / also_n == quotients) * float(sqrt(n * also_n) == n),
        float(u[1].y * u[1].z > u[1].w),
        float(u[2].x == u[2].y) * float(u[2].z < u[2].w));
}";

const LOOP: &str = "
void main() {
    float count = 0.0;
    while (count < u[0].x) count += u[0].y;
    vec3 digits = floor(count * vec3(1.0, 1.0 / 256.0, 1.0 / 65536.0));
    gl_FragColor = vec4(digits - 256.0 * vec3(digits.yz, 0.0), 0.0) / 255.0;
}";

/// The margin leaves room for the product's own rounding.
const TEXELS: &str = "
uniform highp sampler2D bytes;
void main() {
    vec4 error = texture2D(bytes, vec2(at.x, 0.5)) * u[0].x - floor(at.x * 256.0);
    gl_FragColor = vec4(lessThan(abs(error), u[0].yyyy));
}";

/// A shader that draws a few pixels, from at most one texture.
pub(super) struct Probe<'a> {
    context: &'a Rc<Context>,
    program: Program,
}

impl<'a> Probe<'a> {
    pub(super) fn new(context: &'a Rc<Context>, body: &str) -> Result<Self, Fault> {
        Probe::with_varyings(context, &["at"], &whole_shader(body))
    }

    pub(super) fn with_varyings(context: &'a Rc<Context>, varyings: &[&str], fragment: &str) -> Result<Self, Fault> {
        let vertex = glsl::quad(Dialect::Es100, varyings);
        let program = Program::new(context, Dialect::Es100, [&vertex, fragment], std::iter::empty())?;
        Ok(Self { context, program })
    }

    /// Draws one row, in which `at.x` goes from 0 to 1.
    fn run(&self, width: u32, uniforms: &[[f32; 4]], input: Option<&Texture>) -> Result<Vec<[u8; 4]>, Fault> {
        self.draw([width, 1], &[[1.0, 0.0, 0.0, 0.0]], uniforms, input)
    }

    pub(super) fn draw(
        &self,
        size: [u32; 2],
        mappings: &[[f32; 4]],
        uniforms: &[[f32; 4]],
        input: Option<&Texture>,
    ) -> Result<Vec<[u8; 4]>, Fault> {
        let (target, whole) = (Texture::new(self.context, Dialect::Es100, size)?, Rect::of_size(size));
        let draw = Draw { viewport: whole, scissor: whole, mappings, uniforms: bytemuck::cast_slice(uniforms) };
        target.clear(whole, 0)?;
        self.program.draw(draw, input.into_iter(), std::iter::once(&target))?;
        let mut pixels = vec![[0; 4]; whole.area() as usize];
        target.read(whole, pixels.as_flattened_mut())?;
        Ok(pixels)
    }

    /// One pixel for each normal exponent of a precision but the largest.
    fn run_arithmetic(&self, precision: Precision) -> Result<Vec<[u8; 4]>, Fault> {
        let largest = precision.arithmetic().max_exponent;
        let width = 2 * largest - 1;
        let exponents_and_steps =
            [(1 - largest) as f32, width as f32, Precision::Fp32.epsilon(), Precision::Fp24.epsilon()];
        self.run(width.unsigned_abs(), &[[1.0, 1.0, 2.0, 0.0], exponents_and_steps, [f32::INFINITY; 4]], None)
    }

    fn measure_precision(&self) -> Result<Precision, Fault> {
        Ok(match self.run_arithmetic(Precision::Fp16)?[0] {
            [255, ..] => Precision::Fp32,
            [_, 255, ..] => Precision::Fp24,
            _ => Precision::Fp16,
        })
    }

    /// Whether `exp2` is exact at integers, and whether there are infinities and NaN.
    fn measure_functions(&self, precision: Precision) -> Result<(bool, bool), Fault> {
        let pixels = self.run_arithmetic(precision)?;
        Ok((pixels.iter().all(|pixel| pixel[2] == 255), pixels[0][3] == 255))
    }
}

/// Finds how the GPU rounds, divides, overflows and compares, once its precision and special values are known.
fn measure_rounding(context: &Rc<Context>, profile: &mut Profile) -> Result<(), Fault> {
    let (probe, numbers) = (Probe::new(context, ROUNDING)?, &mut profile.numbers);
    let (epsilon, largest) = (numbers.precision.epsilon(), numbers.precision.largest());
    // As many divisors as have exact squares.
    let divisors = (1 << (numbers.precision.exact_bits() / 2)).min(256);
    let run = |factors: [f32; 2]| -> Result<[bool; 4], Fault> {
        let uniforms = [
            [1.0, 1.0, epsilon, 1.5 + 2.0 * epsilon],
            [divisors as f32, factors[0], factors[1], largest],
            [f32::INFINITY, f32::INFINITY, f32::MIN_POSITIVE, f32::MIN_POSITIVE.next_up()],
        ];
        let pixels = probe.run(divisors, &uniforms, None)?;
        Ok(std::array::from_fn(|channel| pixels.iter().all(|pixel| pixel[channel] == 255)))
    };
    let [rounds_to_nearest, divides, overflows, compares] = run([largest, largest])?;
    let [_, _, keeps_infinity, _] = run([f32::INFINITY, 1.0])?;
    (numbers.truncates, numbers.infinities) = (!rounds_to_nearest, keeps_infinity);

    let is_binary32 = numbers.precision == Precision::Fp32;
    profile.quirks = profile
        .quirks
        .with_if(Quirk::TruncatedConversions, !rounds_to_nearest)
        .with_if(Quirk::InexactDivision, !divides)
        .with_if(Quirk::SaturatedOverflow, keeps_infinity && !overflows)
        .with_if(Quirk::SubtractingComparisons, is_binary32 && !compares)
        .with_if(Quirk::MissingNan, is_binary32 && !numbers.special_values);
    Ok(())
}

pub(super) fn texture_of(context: &Rc<Context>, size: [u32; 2], texels: &[[u8; 4]]) -> Result<Texture, Fault> {
    let texture = Texture::new(context, Dialect::Es100, size)?;
    texture.write(Rect::of_size(size), texels.as_flattened()).map(|()| texture)
}

fn has_exact_texels(context: &Rc<Context>) -> Result<bool, Fault> {
    let texture = texture_of(context, [256, 1], &Vec::from_iter((0..=255).map(|byte| [byte; 4])))?;
    let probe = Probe::new(context, TEXELS)?;
    let pixels = probe.run(256, &[[255.0, 0.5f32.powi(14), 0.0, 0.0]], Some(&texture))?;
    Ok(pixels.iter().all(|pixel| *pixel == [255; 4]))
}

fn measure_loops(context: &Rc<Context>, profile: &mut Profile) -> Result<(), Fault> {
    // Past the largest cap that any driver is known to have.
    const ITERATIONS: u32 = 70_000;
    let count = match Probe::new(context, LOOP) {
        Ok(probe) => u32::from_le_bytes(probe.run(1, &[[ITERATIONS as f32, 1.0, 0.0, 0.0]], None)?[0]),
        Err(Fault::ShaderRefused(_)) => 0,
        Err(fault) => return Err(fault),
    };
    match count {
        ITERATIONS => {}
        // Hardware counts each loop in a byte. A larger cap is a compiler's, and may be on all loops together.
        1..=256 => profile.limits.loop_cap = Some(count),
        257..ITERATIONS => profile.limits.shared_loop_cap = Some(count),
        _ => profile.limits.loops = Loops::Counted,
    }
    Ok(())
}

/// Whether RGBA32UI can be drawn to and read back, as ES 3.0 promises.
fn renders_words(context: &Rc<Context>) -> Result<bool, Fault> {
    const PATTERN: u8 = 0xa5;
    let (pixel, mut bytes) = (Rect::of_size([1, 1]), [0; 16]);
    let texture = Texture::new(context, Dialect::Es300, [1, 1]);
    match texture.and_then(|texture| texture.clear(pixel, PATTERN).and_then(|()| texture.read(pixel, &mut bytes))) {
        Ok(()) => Ok(bytes == [PATTERN; 16]),
        Err(Fault::IncompleteFramebuffer(_) | Fault::Other(_)) => Ok(false),
        Err(fault) => Err(fault),
    }
}

#[cfg(test)]
mod tests {
    use super::{
        ARITHMETIC, Probe, has_exact_texels, measure_loops, measure_rounding, native_profile, renders_words,
        whole_shader,
    };
    use crate::gl::open;
    use crate::profile::{Dialect, Precision, Profile};

    #[test]
    fn probes_agree_with_the_profile() {
        let context = open(None, None).unwrap();
        let profile = native_profile(&context, true).unwrap();
        let arithmetic = Probe::new(&context, ARITHMETIC).unwrap();
        assert_eq!(arithmetic.measure_precision(), Ok(profile.numbers.precision));
        assert_eq!(
            arithmetic.measure_functions(profile.numbers.precision),
            Ok((profile.numbers.exact_exp2, profile.numbers.special_values))
        );
        assert_eq!(has_exact_texels(&context), Ok(profile.numbers.exact_texels));

        let mut rounding = profile.clone();
        measure_rounding(&context, &mut rounding).unwrap();
        assert_eq!(rounding, profile);

        let mut measured = Profile::GLES2;
        measure_loops(&context, &mut measured).unwrap();
        assert_eq!(
            (measured.limits.loop_cap, measured.limits.shared_loop_cap),
            (profile.limits.loop_cap, profile.limits.shared_loop_cap)
        );
        assert!(profile.dialect == Dialect::Es100 || renders_words(&context).unwrap());

        // On llvmpipe, `mediump` is real fp16.
        if context.info().renderer.starts_with("llvmpipe") {
            let short =
                Probe::with_varyings(&context, &["at"], &whole_shader(ARITHMETIC).replace("highp", "mediump")).unwrap();
            assert_eq!(short.measure_precision(), Ok(Precision::Fp16));
        }
    }
}
