//! A kernel's parameters: how the host sees them, and their values when the kernel starts.

use super::leaf::{Field, Kind, Leaf};
use super::pointer::Object;
use super::{Lowering, Result, bytes};
use crate::front::tree::{Function, VariableId};
use crate::front::types::{Scalar, Space, Type};
use crate::ir::{self, AddressSpace, DataType, Hazard, ImageType, Input, Param, ParamId, ParamKind};

impl Lowering<'_> {
    pub(super) fn signature(&mut self, kernel: &Function) -> Result<Vec<Vec<Leaf>>> {
        let mut arguments = Vec::new();
        for (id, &variable) in (0..).map(ParamId).zip(&kernel.parameters) {
            let variable = &self.tree[variable];
            self.at(variable.span);
            let kind = self.param_kind(variable.ty)?;
            arguments.push(match kind {
                ParamKind::Value(_) | ParamKind::Sampler => self.by_value(id, variable.ty)?,
                ParamKind::Buffer { space: AddressSpace::Local, .. } => {
                    self.hazard(Hazard::LocalMemory, variable.span);
                    vec![Leaf::Pointer(self.pointer_to(Object::Param(id)))]
                }
                ParamKind::Buffer { .. } | ParamKind::Image { .. } => {
                    vec![Leaf::Pointer(self.pointer_to(Object::Param(id)))]
                }
            });
            let name = variable.name.as_ref().map_or_else(|| format!("arg{}", id.0), |name| name.to_string());
            self.params.push(Param { name, kind });
        }
        Ok(arguments)
    }

    /// A `local` variable is one more `local` parameter, which the host need not set.
    pub(super) fn local_variable(&mut self, id: VariableId) -> Result<ParamId> {
        if let Some(&known) = self.locals.get(&id) {
            return Ok(known);
        }
        let (variable, param) = (&self.tree[id], ParamId(self.params.len() as u32));
        self.hazard(Hazard::LocalMemory, variable.span);
        let kind =
            ParamKind::Buffer { element: self.data_type(variable.ty)?, space: AddressSpace::Local, is_const: false };
        self.params.push(Param { name: variable.name.as_deref().unwrap_or("local").to_owned(), kind });
        self.locals.insert(id, param);
        Ok(param)
    }

    pub(super) fn image_types(&self, kernel: &Function) -> Vec<(ParamId, ImageType)> {
        let image = |(id, &variable): (_, &VariableId)| match self.tree[variable].ty {
            Type::Image { kind, .. } => Some((id, kind)),
            _ => None,
        };
        (0..).map(ParamId).zip(&kernel.parameters).filter_map(image).collect()
    }

    fn param_kind(&self, ty: Type) -> Result<ParamKind> {
        Ok(match (ty, self.tree.types.pointee(ty)) {
            (_, Some((element, qualifiers))) => {
                let space = match qualifiers.space {
                    Space::Constant => AddressSpace::Constant,
                    Space::Local => AddressSpace::Local,
                    Space::Global | Space::Private => AddressSpace::Global,
                };
                ParamKind::Buffer { element: self.data_type(element)?, space, is_const: qualifiers.is_const }
            }
            (Type::Image { writable, .. }, _) => ParamKind::Image { writable },
            (Type::Sampler, _) => ParamKind::Sampler,
            _ => ParamKind::Value(self.data_type(ty)?),
        })
    }

    fn data_type(&self, ty: Type) -> Result<DataType> {
        self.check_not_double(ty)?;
        let components = ty.number().and_then(|(scalar, lanes)| Some((host_scalar(scalar)?, lanes)));
        Ok(DataType { name: self.tree.types.name(ty), size: self.tree.types.size(ty), components })
    }

    fn by_value(&mut self, param: ParamId, ty: Type) -> Result<Vec<Leaf>> {
        let fields = self.fields(ty)?;
        let read = |field: &Field| {
            let Kind::Number(scalar) = field.kind else {
                return Err(self.no_addresses("a struct that is passed to a kernel cannot hold a pointer"));
            };
            self.spend(1)?;
            Ok(Leaf::Number(bytes::gather(&mut self.graph, scalar, field.is_packed, |graph, at, width| {
                graph.input(Input::Argument { param, offset: field.offset + at, width })
            })))
        };
        fields.iter().map(read).collect()
    }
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
