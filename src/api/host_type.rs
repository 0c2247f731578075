//! Rust types, and which types of OpenCL C they may stand for.

use std::any::{TypeId, type_name};

use bytemuck::Pod;
use half::f16;

use crate::ir::{DataType, Scalar};

/// What can be known of a `Pod` type.
#[derive(Clone, Copy, Debug)]
pub struct HostType {
    name: &'static str,
    size: usize,
    class: Class,
}

#[derive(Clone, Copy, Debug)]
enum Class {
    /// A scalar of OpenCL C, or an array as long as one of its vectors.
    Numbers(Scalar),
    /// A number that no kernel takes.
    Foreign,
    /// Anything else, such as a struct. Only its size can be checked.
    Opaque,
}

impl HostType {
    pub fn of<T: Pod>() -> Self {
        fn is_made_of<T: Pod, S: Pod>() -> bool {
            let (one, two, three) = (TypeId::of::<S>(), TypeId::of::<[S; 2]>(), TypeId::of::<[S; 3]>());
            let wider = [TypeId::of::<[S; 4]>(), TypeId::of::<[S; 8]>(), TypeId::of::<[S; 16]>()];
            [one, two, three].contains(&TypeId::of::<T>()) || wider.contains(&TypeId::of::<T>())
        }
        let classes = [
            (is_made_of::<T, i8>(), Class::Numbers(Scalar::Char)),
            (is_made_of::<T, u8>(), Class::Numbers(Scalar::Uchar)),
            (is_made_of::<T, i16>(), Class::Numbers(Scalar::Short)),
            (is_made_of::<T, u16>(), Class::Numbers(Scalar::Ushort)),
            (is_made_of::<T, i32>(), Class::Numbers(Scalar::Int)),
            (is_made_of::<T, u32>(), Class::Numbers(Scalar::Uint)),
            (is_made_of::<T, i64>(), Class::Numbers(Scalar::Long)),
            (is_made_of::<T, u64>(), Class::Numbers(Scalar::Ulong)),
            (is_made_of::<T, f16>(), Class::Numbers(Scalar::Half)),
            (is_made_of::<T, f32>(), Class::Numbers(Scalar::Float)),
            (is_made_of::<T, f64>() || is_made_of::<T, usize>() || is_made_of::<T, isize>(), Class::Foreign),
        ];
        let class = classes.into_iter().find_map(|(is, class)| is.then_some(class)).unwrap_or(Class::Opaque);
        Self { name: type_name::<T>(), size: size_of::<T>(), class }
    }

    /// Checks that a value of this type is one of `wanted`.
    pub fn check_value(self, wanted: &DataType) -> Result<(), String> {
        let fits = match (self.class, wanted.components) {
            (Class::Numbers(scalar), Some((wanted_scalar, _))) if scalar != wanted_scalar => false,
            (Class::Foreign, _) => false,
            _ => self.size == wanted.size as usize,
        };
        if fits {
            return Ok(());
        }
        Err(format!("is `{}`, which needs {}, not `{}`", wanted.name, in_rust(wanted), self.name))
    }

    /// Checks that a buffer of this type holds `wanted`. Scalars may be read as vectors, and vectors as scalars.
    pub fn check_element(self, wanted: &DataType) -> Result<(), String> {
        let regrouped = match (self.class, wanted.components) {
            (Class::Numbers(scalar), Some((wanted_scalar, width))) => {
                scalar == wanted_scalar && (width == 1 || self.size == scalar.size() as usize)
            }
            // `void`, or a struct of one byte.
            (_, None) => wanted.size == 1,
            _ => false,
        };
        if regrouped || self.check_value(wanted).is_ok() {
            return Ok(());
        }
        Err(format!("points to `{}`, which needs a buffer of {}, not of `{}`", wanted.name, in_rust(wanted), self.name))
    }
}

fn in_rust(data_type: &DataType) -> String {
    rust_type(data_type, "").map_or_else(|| format!("a {}-byte type", data_type.size), |name| format!("`{name}`"))
}

/// The Rust type of a scalar or vector. `half_path` is what goes before `f16`.
pub fn rust_type(data_type: &DataType, half_path: &str) -> Option<String> {
    let (scalar, _) = data_type.components?;
    let name = match scalar {
        Scalar::Char => "i8",
        Scalar::Uchar => "u8",
        Scalar::Short => "i16",
        Scalar::Ushort => "u16",
        Scalar::Int => "i32",
        Scalar::Uint => "u32",
        Scalar::Long => "i64",
        Scalar::Ulong => "u64",
        Scalar::Half => &format!("{half_path}f16"),
        Scalar::Float => "f32",
    };
    Some(match data_type.size / scalar.size() {
        1 => name.into(),
        slots => format!("[{name}; {slots}]"),
    })
}
