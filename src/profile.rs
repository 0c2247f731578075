//! What a GPU can do, as plain data. The translator knows nothing else about the device.

use crate::ir::Arithmetic;

/// A version of GLSL ES, and with it how buffers are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// GLSL ES 1.00, which has only floats. A texel is RGBA8.
    Es100,
    /// GLSL ES 3.00. A texel is RGBA32UI.
    Es300,
}

impl Dialect {
    /// The size of a texel.
    pub fn texel_bytes(self) -> u32 {
        match self {
            Dialect::Es100 => 4,
            Dialect::Es300 => 16,
        }
    }
}

/// The floats that fragment shaders really compute with, whatever the driver reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// 10 stored bits: Mali-400.
    Fp16,
    /// 16 stored bits: R300 and R400.
    Fp24,
    /// 23 stored bits.
    Fp32,
}

impl Precision {
    /// The interpreter's model of the worst GPU that has this precision.
    pub fn arithmetic(self) -> Arithmetic {
        match self {
            Precision::Fp16 => Arithmetic::FP16,
            Precision::Fp24 => Arithmetic::FP24,
            Precision::Fp32 => Arithmetic::SLOPPY,
        }
    }

    /// How many texels in a row have centres that are exact.
    pub(crate) fn longest_side(self) -> u32 {
        1 << (self.exact_bits() - 1)
    }

    /// Integers of up to this many bits, besides the sign, are exact.
    pub(crate) fn exact_bits(self) -> u32 {
        self.arithmetic().mantissa_bits + 1
    }
}

/// The loops that a shader may contain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loops {
    /// None at all.
    Never,
    /// Only the `for` loops with constant bounds of GLSL ES 1.00, Appendix A.
    Counted,
    /// Any.
    Any,
}

/// How a GPU's compiler turns operations into instructions, which decides the cost model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// Scalar, and large enough that nothing needs counting: software renderers and current GPUs.
    Modern,
    /// AMD RV6xx: five operations to an instruction.
    R600,
    /// Vivante: one `vec4` operation to an instruction.
    Vec4,
    /// ATI R300 and R400: a `vec3` operation and a scalar one to an instruction, with few swizzles. Fetches are apart.
    R300,
    /// ATI R500: the same with any swizzle, and with fetches among the instructions.
    R500,
    /// NVIDIA NV40: one `vec4` operation to an instruction, and one value to a register.
    Nv40,
    /// Broadcom VideoCore IV: scalar.
    VideoCore,
    /// Arm Mali-400: a pipeline of `vec4` and scalar units.
    Utgard,
}

impl Architecture {
    /// Whether an operation on four floats costs what one on a single float does.
    pub(crate) fn is_vector(self) -> bool {
        !matches!(self, Architecture::Modern | Architecture::R600 | Architecture::VideoCore)
    }
}

/// A device's abilities and limits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    /// `native`, or one of [`Profile::NAMES`].
    pub name: &'static str,
    /// The shading language.
    pub dialect: Dialect,
    /// The precision of fragment arithmetic.
    pub precision: Precision,
    /// Whether the user accepts `float` arithmetic at less than binary32.
    pub reduced_precision: bool,
    /// Whether `exp2` of an integer is exact.
    pub exact_exp2: bool,
    /// Whether a byte of a texture reaches a shader within 2^-21 of its fraction of 255.
    pub exact_texels: bool,
    /// Whether arithmetic has infinities and NaN.
    pub special_values: bool,
    /// Whether `invariant` keeps the driver from rewriting float arithmetic, as it does in Mesa.
    pub honours_invariant: bool,
    /// Whether the driver can be shown a literal factor of 2, 4 or 8, or of their reciprocals. Mesa for R300 to R500 folds
    /// one into the instruction before. That drops an `abs`, and crashes on a register that several instructions write.
    pub literal_scales: bool,
    /// The longest side of a texture that can be drawn to.
    pub texture_size: u32,
    /// The textures that one shader can read.
    pub samplers: u32,
    /// The textures that one draw can write.
    pub outputs: u32,
    /// The extension that gives GLSL ES 1.00 more than one output.
    pub outputs_extension: Option<&'static str>,
    /// The `vec4` varyings of a shader.
    pub varyings: u32,
    /// The `vec4` uniforms of a shader. On Vivante and R300 to R500, literals count too.
    pub uniforms: u32,
    /// Whether a uniform or an interpolated varying costs a fragment more than arithmetic does. llvmpipe gathers a uniform
    /// lane by lane, and only flat varyings are cheap.
    pub slow_inputs: bool,
    /// Which cost model measures `instructions` and `registers`.
    pub architecture: Architecture,
    /// The instructions of a shader.
    pub instructions: Option<u32>,
    /// The `vec4` values that can be live at once.
    pub registers: Option<u32>,
    /// How many rounds of fetches a shader may have. A fetch comes in a later round than any that its address needs.
    pub dependent_reads: Option<u32>,
    /// The loops that a shader may contain.
    pub loops: Loops,
    /// The driver ends any one loop after this many iterations.
    pub loop_cap: Option<u32>,
    /// The driver ends all loops once a shader has run this many iterations in all.
    pub shared_loop_cap: Option<u32>,
    /// How many instructions one draw may execute, over all its fragments, and stay well under the GPU's watchdog.
    pub work_per_draw: Option<u64>,
}

impl Profile {
    /// The profiles that [`Profile::named`] knows.
    pub const NAMES: [&str; 10] =
        ["gles2", "rv6xx", "gc-nano", "vc4", "mali400", "sgx530", "r300", "r400", "r500", "nv40"];

    /// The common ground of OpenGL ES 2.0 with binary32 fragments.
    pub const GLES2: Profile = Profile {
        name: "gles2",
        dialect: Dialect::Es100,
        precision: Precision::Fp32,
        reduced_precision: false,
        exact_exp2: true,
        exact_texels: true,
        special_values: true,
        honours_invariant: true,
        literal_scales: true,
        texture_size: 2048,
        samplers: 8,
        outputs: 1,
        outputs_extension: None,
        varyings: 8,
        uniforms: 64,
        slow_inputs: false,
        architecture: Architecture::Modern,
        instructions: None,
        registers: None,
        dependent_reads: None,
        loops: Loops::Any,
        loop_cap: None,
        shared_loop_cap: None,
        work_per_draw: None,
    };

    /// The limits of a family of GPUs, as Mesa's drivers have them.
    pub fn named(name: &str) -> Option<Profile> {
        let name = Profile::NAMES.into_iter().find(|&known| known == name)?;
        let base = Profile { name, ..Profile::GLES2 };
        let vec4 = Profile { architecture: Architecture::Vec4, samplers: 16, ..base.clone() };
        let four_outputs = Profile { outputs: 4, outputs_extension: Some("GL_EXT_draw_buffers"), ..vec4.clone() };
        Some(match name {
            "rv6xx" => Profile {
                dialect: Dialect::Es300,
                texture_size: 8192,
                samplers: 16,
                outputs: 8,
                varyings: 16,
                uniforms: 224,
                architecture: Architecture::R600,
                instructions: Some(16384),
                registers: Some(118),
                work_per_draw: Some(400_000_000),
                ..base
            },
            "gc-nano" => Profile {
                texture_size: 8192,
                samplers: 8,
                // The GC880 and GC2000 spend one of their 256 on swapping red and blue.
                instructions: Some(255),
                registers: Some(64),
                work_per_draw: Some(50_000_000),
                ..vec4
            },
            "vc4" => Profile {
                samplers: 16,
                uniforms: 256,
                architecture: Architecture::VideoCore,
                instructions: Some(8192),
                registers: Some(18),
                work_per_draw: Some(500_000_000),
                ..base
            },
            "mali400" => Profile {
                precision: Precision::Fp16,
                texture_size: 4096,
                samplers: 16,
                uniforms: 256,
                architecture: Architecture::Utgard,
                // It can spill, but Mesa allocates all registers anew after each spill, and takes minutes beyond these.
                instructions: Some(1024),
                registers: Some(96),
                work_per_draw: Some(25_000_000),
                ..base
            },
            "sgx530" => {
                Profile { loops: Loops::Counted, honours_invariant: false, work_per_draw: Some(25_000_000), ..base }
            }
            "r300" => Profile {
                precision: Precision::Fp24,
                // With them, not even one operation on halves would fit.
                special_values: false,
                literal_scales: false,
                uniforms: 32,
                architecture: Architecture::R300,
                instructions: Some(64),
                registers: Some(32),
                // Working out the first address counts as one of its four.
                dependent_reads: Some(3),
                loops: Loops::Never,
                ..four_outputs
            },
            "r400" => Profile {
                name,
                instructions: Some(512),
                registers: Some(64),
                special_values: true,
                ..Profile::named("r300")?
            },
            "r500" => Profile {
                literal_scales: false,
                texture_size: 4096,
                uniforms: 256,
                architecture: Architecture::R500,
                instructions: Some(511),
                registers: Some(128),
                loop_cap: Some(255),
                work_per_draw: Some(200_000_000),
                ..four_outputs
            },
            "nv40" => Profile {
                texture_size: 4096,
                uniforms: 224,
                architecture: Architecture::Nv40,
                instructions: Some(2048),
                registers: Some(47),
                loop_cap: Some(255),
                work_per_draw: Some(200_000_000),
                ..four_outputs
            },
            _ => base,
        })
    }

    /// This profile, as far as `device` can honour it: the stricter of the two in every respect.
    pub fn narrowed_to(&self, device: &Profile) -> Profile {
        fn least<T: Ord>(a: Option<T>, b: Option<T>) -> Option<T> {
            a.into_iter().chain(b).min()
        }
        let dialect = self.dialect.min(device.dialect);
        let one_output = dialect == Dialect::Es100 && device.outputs_extension.is_none();
        // Sizes are in the units of one architecture, and the real GPU's are the ones that matter.
        let sized = if device.architecture == Architecture::Modern { self } else { device };
        Profile {
            name: self.name,
            dialect,
            precision: self.precision.min(device.precision),
            reduced_precision: self.reduced_precision || device.reduced_precision,
            exact_exp2: self.exact_exp2 && device.exact_exp2,
            exact_texels: self.exact_texels && device.exact_texels,
            special_values: self.special_values && device.special_values,
            honours_invariant: self.honours_invariant && device.honours_invariant,
            literal_scales: self.literal_scales && device.literal_scales,
            texture_size: self.texture_size.min(device.texture_size),
            samplers: self.samplers.min(device.samplers),
            outputs: if one_output { 1 } else { self.outputs.min(device.outputs) },
            outputs_extension: device.outputs_extension,
            varyings: self.varyings.min(device.varyings),
            uniforms: self.uniforms.min(device.uniforms),
            slow_inputs: device.slow_inputs && sized.architecture == Architecture::Modern,
            architecture: sized.architecture,
            instructions: sized.instructions,
            registers: sized.registers,
            dependent_reads: least(self.dependent_reads, device.dependent_reads),
            loops: self.loops.min(device.loops),
            loop_cap: least(self.loop_cap, device.loop_cap),
            shared_loop_cap: least(self.shared_loop_cap, device.shared_loop_cap),
            work_per_draw: sized.work_per_draw,
        }
    }
}
