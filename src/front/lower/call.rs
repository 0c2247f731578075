//! Inlines calls.

use super::flow::Jump;
use super::leaf::Leaf;
use super::{Lowering, Result};
use crate::front::tree::{ExprId, FunctionId, VariableId};
use crate::front::types::Type;

impl Lowering<'_> {
    pub(super) fn call(&mut self, call: ExprId, function: FunctionId, arguments: Vec<Vec<Leaf>>) -> Result<Vec<Leaf>> {
        self.at(self.tree[call].span);
        self.calls.push(call);
        let result = self.inline(function, arguments)?;
        self.calls.pop();
        self.at(self.tree[call].span);
        Ok(result)
    }

    pub(super) fn inline(&mut self, id: FunctionId, arguments: Vec<Vec<Leaf>>) -> Result<Vec<Leaf>> {
        let function = &self.tree[id];
        let Some(body) = function.body else {
            return Err(self.error(format!("`{}` is declared, but never defined", function.name)));
        };
        if self.first_slots.contains_key(&function.result) {
            let error = self.error(format!("`{}` is recursive", function.name)).label("OpenCL C has no recursion");
            return Err(error.help("use a loop, with a private array as its stack if it needs one"));
        }

        let caller = self.function.replace(id);
        let result = self.with_variables(&[function.result], |lowering| {
            let first = lowering.slots.len() - lowering.fields(lowering.tree[function.result].ty)?.len();
            lowering.region(Jump::Return, None, |lowering| {
                lowering.with_variables(&function.parameters, |lowering| {
                    function
                        .parameters
                        .iter()
                        .zip(&arguments)
                        .for_each(|(&it, leaves)| lowering.set_variable(it, leaves));
                    lowering.statement(body)
                })
            })?;
            Ok(lowering.slots[first..].iter().map(|leaf| leaf.or_zero(&mut lowering.graph)).collect())
        })?;
        self.function = caller;
        Ok(result)
    }

    pub(super) fn lifted_call(
        &mut self,
        call: ExprId,
        function: FunctionId,
        arguments: &[(ExprId, Option<VariableId>)],
        lanes: u8,
    ) -> Result<Vec<Leaf>> {
        let values = arguments.iter().map(|&(argument, _)| self.value(argument)).collect::<Result<Vec<_>>>()?;
        let mut result = Vec::new();
        // What the function writes through each pointer, lane by lane.
        let mut written = vec![Vec::new(); arguments.len()];
        for lane in 0..usize::from(lanes) {
            let mut passed = Vec::new();
            for (value, &(_, temporary)) in values.iter().zip(arguments) {
                passed.push(match temporary {
                    Some(temporary) => vec![Leaf::Pointer(self.address(temporary)?)],
                    None if lanes > 1 && value.len() > 1 => vec![value[lane]],
                    None => value.clone(),
                });
            }
            result.extend(self.call(call, function, passed)?);
            for (written, temporary) in written.iter_mut().zip(arguments).filter_map(|(to, it)| Some((to, it.1?))) {
                let pointer = self.address(temporary)?;
                let place = self.place_of(pointer, self.tree[temporary].ty)?;
                written.extend(self.load(&place)?);
            }
        }

        for ((&(argument, temporary), pointer), written) in arguments.iter().zip(values).zip(written) {
            let from = temporary.and_then(|temporary| self.tree[temporary].ty.element());
            if let Some((from, (to, _))) = from.zip(self.tree.types.pointee(self.tree[argument].ty)) {
                self.check_not_double(to)?;
                let leaves = self.convert(written, Type::Number(from, lanes), to)?;
                let place = self.place_of(pointer[0].pointer(), to)?;
                self.store(&place, &leaves)?;
            }
        }
        Ok(result)
    }
}
