//! A type as the host sees it.

use super::types::{Scalar, Type, Types};
use crate::ir::{self, DataType, Member};

/// The members of a larger struct could take much memory to describe.
const LARGEST_DESCRIBED: u32 = 64 << 10;

pub fn host_type(types: &Types, ty: Type) -> DataType {
    let components = ty.number().and_then(|(scalar, lanes)| Some((host_scalar(scalar)?, lanes)));
    DataType { name: types.name(ty), size: types.size(ty), components }
}

/// Those of a struct. Anything else has none, a union included.
pub fn members(types: &Types, ty: Type) -> Vec<Member> {
    let declared = match ty {
        Type::Record(id) if !types.record(id).is_union && types.size(ty) <= LARGEST_DESCRIBED => {
            &types.record(id).members
        }
        _ => return Vec::new(),
    };
    let mut described = Vec::new();
    for member in declared.iter().filter(|member| types.size(member.ty) > 0) {
        let mut element = member.ty;
        while let Some(array) = types.array(element) {
            element = array.element;
        }
        described.push(Member {
            name: member.name.as_deref().unwrap_or_default().to_owned(),
            offset: member.offset,
            data_type: host_type(types, element),
            count: types.size(member.ty) / types.size(element),
            members: members(types, element),
        });
    }
    described
}

fn host_scalar(scalar: Scalar) -> Option<ir::Scalar> {
    Some(match scalar {
        Scalar::Char => ir::Scalar::Char,
        Scalar::Uchar => ir::Scalar::Uchar,
        Scalar::Short => ir::Scalar::Short,
        Scalar::Ushort => ir::Scalar::Ushort,
        Scalar::Int => ir::Scalar::Int,
        Scalar::Uint => ir::Scalar::Uint,
        Scalar::Long => ir::Scalar::Long,
        Scalar::Ulong => ir::Scalar::Ulong,
        Scalar::Half => ir::Scalar::Half,
        Scalar::Float => ir::Scalar::Float,
        Scalar::Bool | Scalar::Double => return None,
    })
}
