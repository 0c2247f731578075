//! The state of a kernel that is being made: its random numbers, and the names in scope.

use std::fmt;

use fastrand::Rng;

use super::bounded::Bounded;
use crate::support::types::{Kind, Scalar};

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub scalar: Scalar,
    pub width: usize,
}

impl Type {
    pub const INT: Type = Type { scalar: Scalar::INT, width: 1 };
    pub const UINT: Type = Type { scalar: Scalar::UINT, width: 1 };
    pub const UCHAR: Type = Type { scalar: Scalar::UCHAR, width: 1 };
    pub const FLOAT: Type = Type { scalar: Scalar::FLOAT, width: 1 };

    pub fn is_float(self) -> bool {
        self.scalar.kind == Kind::Float
    }

    pub fn of(self, scalar: Scalar) -> Type {
        Type { scalar, ..self }
    }

    pub fn with_width(self, width: usize) -> Type {
        Type { width, ..self }
    }

    /// The integer type of the same size and width.
    pub fn with_kind(self, kind: Kind) -> Type {
        let fits = |scalar: &Scalar| scalar.size == self.scalar.size && scalar.kind == kind;
        self.of(Scalar::INTEGERS.into_iter().find(fits).unwrap())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.width == 1 { f.write_str(self.scalar.name) } else { write!(f, "{}{}", self.scalar.name, self.width) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    /// A variable, or the work-item's own element of an output.
    Variable,
    /// An argument, or a loop's float counter.
    ReadOnly,
    Array {
        length: usize,
    },
    /// A buffer of at least `Generator::input_length` elements.
    Input,
    /// An input cast to another scalar type, and read with `vload` if the name's type is a vector.
    Scalars,
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub value_type: Type,
    pub storage: Storage,
}

/// The numbers that a kernel computes with.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    /// Integers of up to 32 bits, of which only small ones are divided, in small buffers. A GPU with 16-bit floats
    /// accepts most of these kernels.
    NarrowIntegers,
    Integers,
    /// Also floats so short that no operation rounds, so the results are the same in every rounding mode.
    ExactFloats,
    /// Also floats that are rounded to nearest, and infinite quotients.
    RoundedFloats,
}

pub struct Generator {
    pub rng: Rng,
    pub numbers: Numbers,
    /// Inputs are read only at and around the work-item's own element.
    pub is_stencil: bool,
    pub names: Vec<Name>,
    /// Ids, sizes and loop counters.
    pub counters: Vec<Bounded>,
    /// The counters of the loops that are open.
    pub loops: Vec<String>,
    names_made: usize,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        use Numbers::{ExactFloats, Integers, NarrowIntegers, RoundedFloats};
        let mut rng = Rng::with_seed(seed);
        let numbers = match rng.u32(..10) {
            0..4 => NarrowIntegers,
            4 | 5 => Integers,
            6 | 7 => ExactFloats,
            _ => RoundedFloats,
        };
        Generator {
            is_stencil: rng.u32(..4) == 0,
            rng,
            numbers,
            names: Vec::new(),
            counters: Vec::new(),
            loops: Vec::new(),
            names_made: 0,
        }
    }

    /// For kernels that run on every GPU's own arithmetic.
    pub fn without_rounding(seed: u64) -> Generator {
        let mut generator = Generator::new(seed);
        if generator.numbers == Numbers::RoundedFloats {
            generator.numbers = Numbers::ExactFloats;
        }
        generator
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.names_made += 1;
        format!("{prefix}{}", self.names_made)
    }

    pub fn is_narrow(&self) -> bool {
        self.numbers == Numbers::NarrowIntegers
    }

    pub fn has_floats(&self) -> bool {
        matches!(self.numbers, Numbers::ExactFloats | Numbers::RoundedFloats)
    }

    /// Wide integers are rarer, because a GPU without integers needs many instructions for each operation.
    pub fn integer(&mut self) -> Scalar {
        let choices = match (self.numbers, self.rng.u32(..12)) {
            (Numbers::Integers, 0..3) | (Numbers::ExactFloats | Numbers::RoundedFloats, 0) => {
                [Scalar::LONG, Scalar::ULONG]
            }
            (Numbers::NarrowIntegers, 0..2) => [Scalar::INT, Scalar::UINT],
            (Numbers::NarrowIntegers, 2..5) => [Scalar::SHORT, Scalar::USHORT],
            (Numbers::NarrowIntegers, _) => [Scalar::CHAR, Scalar::UCHAR],
            (_, 0..7) => [Scalar::INT, Scalar::UINT],
            (_, 7..9) => [Scalar::SHORT, Scalar::USHORT],
            _ => [Scalar::CHAR, Scalar::UCHAR],
        };
        self.pick(&choices)
    }

    pub fn scalar(&mut self) -> Scalar {
        if self.has_floats() && self.rng.bool() { Scalar::FLOAT } else { self.integer() }
    }

    /// Wide types are rare, because their cost grows with the width and their faults do not.
    pub fn any_type(&mut self) -> Type {
        let scalar = self.scalar();
        let width = match self.rng.u32(..100) {
            0 if scalar.size < 8 => self.pick(&[8, 8, 16]),
            1..12 => self.pick(&[2, 3, 4]),
            12..40 if scalar.size < 8 => self.pick(&[2, 2, 3, 4]),
            _ => 1,
        };
        Type { scalar, width }
    }

    /// A swizzle of `count` different lanes, which can be assigned to.
    pub fn distinct_lanes(&mut self, width: usize, count: usize) -> String {
        let mut lanes = Vec::from_iter("0123456789abcdef"[..width].chars());
        self.rng.shuffle(&mut lanes);
        format!(".s{}", String::from_iter(&lanes[..count]))
    }

    /// A swizzle that takes `count` lanes of a vector of `width`.
    pub fn swizzle(&mut self, width: usize, count: usize) -> String {
        let (prefix, lanes) = if width <= 4 && self.rng.bool() { (".", "xyzw") } else { (".s", "0123456789abcdef") };
        let picked = (0..count).map(|_| char::from(self.pick(&lanes.as_bytes()[..width])));
        prefix.chars().chain(picked).collect()
    }
}
