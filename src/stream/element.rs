//! The Rust types that a stream can hold, and their names in OpenCL C.

use bytemuck::Pod;
use half::f16;

use super::column::Column;
use crate::Result;

/// A type that Rust and OpenCL C lay out alike: a scalar, an array that stands for a vector, or a struct.
///
/// ```
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Particle {
///     position: [f32; 2],
///     velocity: [f32; 2],
/// }
///
/// impl fragcl::stream::Element for Particle {
///     const NAME: &str = "Particle";
///     const DEFINITION: &str = "typedef struct { float2 position, velocity; } Particle;";
/// }
/// ```
pub trait Element: Pod {
    /// Its name in OpenCL C.
    const NAME: &'static str;
    /// The OpenCL C that declares that name, unless it is built in. Functions see it without repeating it.
    const DEFINITION: &'static str = "";
}

/// A scalar, which has an order.
pub trait Number: Element {
    /// The value that no other is below.
    const LOWEST: Self;
    /// The value that no other is above.
    const HIGHEST: Self;
    /// The expressions in `x` and `y` for the lesser and the greater.
    const MIN_AND_MAX: [&'static str; 2] = ["min(x, y)", "max(x, y)"];
    /// The expression for whether `x` sorts before `y`.
    const LESS: &'static str = "x < y";
}

/// A scalar integer.
pub trait Integer: Number {}

macro_rules! vectors {
    ($scalar:ty, $name:literal, $($lanes:literal)*) => {
        $(impl Element for [$scalar; $lanes] {
            const NAME: &'static str = concat!($name, $lanes);
        })*
    };
}

macro_rules! elements {
    ($($scalar:ty = $name:literal),*) => {$(
        impl Element for $scalar {
            const NAME: &'static str = $name;
        }
        vectors!($scalar, $name, 2 4 8 16);
    )*};
}

macro_rules! integers {
    ($($scalar:ty)*) => {$(
        impl Number for $scalar {
            const LOWEST: Self = Self::MIN;
            const HIGHEST: Self = Self::MAX;
        }
        impl Integer for $scalar {}
    )*};
}

/// Floats sort as `total_cmp` has them. That compares their bits, which GLES2 can do without decoding them.
macro_rules! floats {
    ($($scalar:ty = $bits:literal),*) => {$(
        impl Number for $scalar {
            const LOWEST: Self = Self::NEG_INFINITY;
            const HIGHEST: Self = Self::INFINITY;
            const MIN_AND_MAX: [&'static str; 2] = ["fmin(x, y)", "fmax(x, y)"];
            const LESS: &'static str = concat!(
                $bits, "(x) < 0 && ", $bits, "(y) < 0 ? ", $bits, "(y) < ", $bits, "(x) : ", $bits, "(x) < ", $bits, "(y)"
            );
        }
    )*};
}

elements!(i8 = "char", u8 = "uchar", i16 = "short", u16 = "ushort", i32 = "int", u32 = "uint");
elements!(i64 = "long", u64 = "ulong", f16 = "half", f32 = "float");
integers!(i8 u8 i16 u16 i32 u32 i64 u64);
floats!(f16 = "as_short", f32 = "as_int");

/// An [`Element`] once its Rust type is forgotten.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub name: &'static str,
    pub definition: &'static str,
    pub size: usize,
}

impl Type {
    pub const fn of<T: Element>() -> Type {
        assert!(size_of::<T>() > 0, "a stream's elements must have a size");
        Type { name: T::NAME, definition: T::DEFINITION, size: size_of::<T>() }
    }
}

/// What a stream holds: an [`Element`], or a pair of items, as [`Stream::zip`](super::Stream::zip) makes.
pub trait Item: Columns {}

impl<T: Columns> Item for T {}

/// How an item is spread over columns. It cannot be named outside the crate.
pub trait Columns: Sized {
    const COUNT: usize;

    /// The first `len` items.
    fn read(columns: &[Column], len: usize) -> Result<Vec<Self>>;
}

impl<T: Element> Columns for T {
    const COUNT: usize = 1;

    fn read(columns: &[Column], len: usize) -> Result<Vec<T>> {
        let mut values = bytemuck::try_zeroed_vec(len).map_err(|()| crate::Error::OutOfHostMemory)?;
        columns[0].buffer()?.read(0, bytemuck::cast_slice_mut(&mut values)).map(|()| values)
    }
}

impl<A: Item, B: Item> Columns for (A, B) {
    const COUNT: usize = A::COUNT + B::COUNT;

    fn read(columns: &[Column], len: usize) -> Result<Vec<(A, B)>> {
        let (first, second) = columns.split_at(A::COUNT);
        Ok(A::read(first, len)?.into_iter().zip(B::read(second, len)?).collect())
    }
}
