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
    Argument,
    Array {
        length: usize,
    },
    /// A buffer of at least `w * (2 * h + 2 * MOST_TURNS)` elements.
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

pub struct Generator {
    pub rng: Rng,
    pub names: Vec<Name>,
    /// Ids, sizes and loop counters.
    pub counters: Vec<Bounded>,
    /// The counters of the loops that are open.
    pub loops: Vec<String>,
    names_made: usize,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator {
            rng: Rng::with_seed(seed),
            names: Vec::new(),
            counters: Vec::new(),
            loops: Vec::new(),
            names_made: 0,
        }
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

    pub fn integer(&mut self) -> Scalar {
        if self.rng.bool() { self.pick(&[Scalar::INT, Scalar::UINT]) } else { self.pick(&Scalar::INTEGERS) }
    }

    pub fn scalar(&mut self) -> Scalar {
        if self.one_in(4) { Scalar::FLOAT } else { self.integer() }
    }

    /// Wide types are rare, because their cost grows with the width and their faults do not.
    pub fn any_type(&mut self) -> Type {
        let width = match self.rng.u32(..40) {
            0 => self.pick(&[8, 16]),
            1..10 => self.pick(&[2, 3, 4]),
            _ => 1,
        };
        Type { scalar: self.scalar(), width }
    }

    /// A swizzle that takes `count` lanes of a vector of `width`.
    pub fn swizzle(&mut self, width: usize, count: usize) -> String {
        let (prefix, lanes) = if width <= 4 && self.rng.bool() { (".", "xyzw") } else { (".s", "0123456789abcdef") };
        let picked = (0..count).map(|_| char::from(self.pick(&lanes.as_bytes()[..width])));
        prefix.chars().chain(picked).collect()
    }
}
