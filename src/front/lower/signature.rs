//! A kernel's parameters: how the host sees them, and their values when the kernel starts.

use super::leaf::{Field, Kind, Leaf};
use super::pointer::Object;
use super::{Lowering, Result, bytes};
use crate::front::host_type::{host_type, members};
use crate::front::tree::{Function, Tree, VariableId};
use crate::front::types::{Space, Type};
use crate::ir::{AddressSpace, DataType, Hazard, ImageType, Input, Member, Param, ParamId, ParamKind};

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

    /// A `local` variable is one more `local` parameter, which the host need not set. So is an array in memory, but `global`.
    pub(super) fn local_variable(&mut self, id: VariableId) -> Result<ParamId> {
        if let Some(&known) = self.locals.get(&id) {
            return Ok(known);
        }
        let (variable, param) = (&self.tree[id], ParamId(self.params.len() as u32));
        let (hazard, space) = match self.in_memory.contains(&id) {
            true => (Hazard::PrivateArray, AddressSpace::Global),
            false => (Hazard::LocalMemory, AddressSpace::Local),
        };
        self.hazard(hazard, variable.span);
        let kind = ParamKind::Buffer { element: self.data_type(variable.ty)?, space, is_const: false };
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

    pub(super) fn data_type(&self, ty: Type) -> Result<DataType> {
        self.check_not_double(ty)?;
        Ok(host_type(&self.tree.types, ty))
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

/// The members of the struct that a parameter is or points to.
pub fn members_of(tree: &Tree, parameter: VariableId) -> Vec<Member> {
    let ty = tree[parameter].ty;
    members(&tree.types, tree.types.pointee(ty).map_or(ty, |(pointee, _)| pointee))
}
