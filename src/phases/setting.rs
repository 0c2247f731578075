//! What the division of a kernel takes for granted. A launch with the same setting gets the same phases.

use std::hash::{Hash, Hasher};

use crate::diagnostic::Diagnostic;
use crate::ir::{Input, Kernel, Op, ParamId, ParamKind, Scalar, Schedule, Type, Value, Width};
use crate::plan::{Launch, NdRange};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub range: NdRange,
    /// The values of the [`steering_arguments`].
    pub constants: Vec<(Input, u32)>,
    /// For each parameter, the first that points into the same buffer.
    pub buffers: Vec<ParamId>,
    /// Why the translator would not take the kernel as it is, if it was asked.
    pub refusal: Option<Diagnostic>,
}

impl Hash for Setting {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.range, &self.constants).hash(state);
    }
}

impl Setting {
    pub fn new(steering: &[Input], launch: &Launch, refusal: Option<Diagnostic>) -> Setting {
        let buffer = |index: usize| launch.arguments[index].view.map(|view| view.buffer);
        let first_pointer = |index: usize| {
            let first = buffer(index).and_then(|own| (0..index).find(|&other| buffer(other) == Some(own)));
            ParamId(first.unwrap_or(index) as u32)
        };
        Setting {
            range: launch.range,
            constants: steering.iter().map(|&input| (input, launch.known(input))).collect(),
            buffers: (0..launch.arguments.len()).map(first_pointer).collect(),
            refusal,
        }
    }

    pub fn constant(&self, input: Input) -> Option<u32> {
        self.constants.iter().find(|known| known.0 == input).map(|known| known.1)
    }
}

/// The arguments that become constants: those that bound loops with stores, or say where `local` memory is used and who
/// meets at a barrier. The rest stay arguments of the phases.
pub fn steering_arguments(kernel: &Kernel) -> Vec<Input> {
    let (graph, schedule) = (&kernel.graph, kernel.schedule());
    let is_local = |param: ParamId| kernel.params[param.index()].kind.local_element().is_some();
    let mut steering = vec![];
    for value in schedule.values(graph) {
        match (graph[value].op, graph.as_access(value)) {
            (Op::Barrier { .. }, _) => steering.push(graph[value].args[1]),
            (Op::Carried(id, _), _) if graph.ty(value) == Type::Memory => {
                steering.extend([graph[id].enter, graph[id].again]);
            }
            (_, Some(access)) if is_local(access.param) => {
                steering.push(access.offset);
                steering.extend(access.written.and(Some(access.guard)));
            }
            _ => {}
        }
    }
    // A threshold that data are compared with steers nothing that can be known beforehand.
    let from_data = schedule.dependents(graph, |value| graph.reads_memory(value));
    let is_end = |value: Value| {
        let compares = matches!(graph[value].op, Op::Binary(op) if op.is_comparison());
        graph.reads_memory(value) || compares && from_data[value.index()]
    };
    let needed = Schedule::until(graph, steering, is_end);

    let argument = |value: Value| {
        let Op::Input(input @ Input::Argument { param, .. }) = graph[value].op else { return None };
        let ParamKind::Value(ty) = &kernel.params[param.index()].kind else { return Some(input) };
        let is_float = matches!(ty.components, Some((Scalar::Float | Scalar::Half, _)));
        (needed.is_live(value) && !is_float && !kernel.is_counter(value)).then_some(input)
    };
    let sizes = (0..kernel.declared as u32).map(ParamId).filter(|&param| is_local(param)).map(local_size);
    schedule.values(graph).filter_map(argument).chain(sizes).collect()
}

/// The argument of a `local` pointer is its size in bytes.
pub fn local_size(param: ParamId) -> Input {
    Input::Argument { param, offset: 0, width: Width::Word }
}
