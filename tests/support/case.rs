//! One case of a file test with its variables filled in: buffers, launches, writes, and what must come of them.

use fragcl::{ImageFormat, ImageType, Sampler};

use super::compare::Tolerance;
use super::types::Type;

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub text: String,
    pub options: String,
    pub level: fragcl::Level,
}

/// It names PoCL's answers, which do not depend on the level.
impl std::hash::Hash for Source {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.name, &self.text, &self.options).hash(state);
    }
}

#[derive(Default)]
pub struct Case {
    pub buffers: Vec<Buffer>,
    pub steps: Vec<Step>,
    /// A part of the message with which the last launch must be refused.
    pub refusal: Option<String>,
    pub needs: Vec<Need>,
}

/// Arithmetic that a case's expected values depend on.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Nan,
    NegativeZero,
    RoundingToNearest,
}

impl Case {
    pub fn launches(&self) -> Vec<&Launch> {
        self.steps.iter().filter_map(|step| if let Step::Launch(launch) = step { Some(launch) } else { None }).collect()
    }

    /// If the host writes, what precedes its first write only prepares, and what follows its second only checks.
    pub fn timed_steps(&self) -> &[Step] {
        self.steps.split(|step| matches!(step, Step::Write { .. })).nth(1).unwrap_or(&self.steps)
    }

    /// Every buffer before the first launch.
    pub fn contents(&self) -> Vec<Vec<u8>> {
        self.buffers.iter().map(|buffer| buffer.contents.clone()).collect()
    }

    /// Whether the file says what must happen, so that PoCL is not asked.
    pub fn states_its_outcome(&self) -> bool {
        self.refusal.is_some() || self.buffers.iter().any(|buffer| buffer.expected.is_some())
    }
}

#[derive(Clone)]
pub struct Buffer {
    pub name: String,
    pub element: Type,
    pub shape: Shape,
    pub contents: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    pub tolerance: Tolerance,
}

impl Buffer {
    pub fn length(&self) -> usize {
        self.contents.len() / self.element.size
    }
}

#[derive(Clone, Copy, Hash)]
pub enum Shape {
    Flat,
    Rows { width: usize, height: usize },
    Image(Image),
}

#[derive(Clone, Copy)]
pub struct Image {
    pub image_type: ImageType,
    /// 1 on the axes that the type lacks.
    pub size: [usize; 3],
    pub format: ImageFormat,
}

impl Image {
    pub fn extents(&self) -> &[usize] {
        &self.size[..self.image_type.axes()]
    }
}

/// As in a launch, the sizes are widened.
impl std::hash::Hash for Image {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (self.image_type, self.size.map(|extent| extent as u64), self.format).hash(hasher);
    }
}

#[derive(Clone, Hash)]
pub enum Step {
    Launch(Launch),
    /// The host replaces bytes of one of the case's buffers, from the byte `start` on.
    Write {
        buffer: usize,
        start: usize,
        bytes: Vec<u8>,
    },
}

#[derive(Clone)]
pub struct Launch {
    pub kernel: String,
    pub global: Vec<usize>,
    pub offset: [usize; 3],
    /// The size of a work-group, if the file gives one.
    pub local: Option<[usize; 3]>,
    pub arguments: Vec<Argument>,
}

/// A slice of `usize` would be hashed as its bytes, which depend on the machine.
impl std::hash::Hash for Launch {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        let wide = |sizes: &[usize]| Vec::from_iter(sizes.iter().map(|&size| size as u64));
        let local = self.local.map(|local| wide(&local));
        (&self.kernel, wide(&self.global), wide(&self.offset), local, &self.arguments).hash(hasher);
    }
}

#[derive(Clone, Hash)]
pub enum Argument {
    /// An index into the case's buffers.
    Buffer(usize),
    Value(Vec<u8>),
    Sampler(Sampler),
    /// So many bytes of local memory.
    Local(usize),
}
