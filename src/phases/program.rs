//! What the executor gets: phases in order, and the loops around them.

use super::HostKernel;
use super::draft::Parameters;
use crate::ir::{Kernel, ParamId};
use crate::plan::Computation;

#[derive(Debug)]
pub struct Program {
    /// What each parameter is given. All the phases have the same parameters, and the kernel's own come first.
    pub bindings: Vec<Binding>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// The launch's own argument.
    Given,
    /// A buffer of so many zeros, which lasts for the launch.
    Scratch(u32),
    /// What an argument pointed to when the launch began.
    CopyOf(ParamId),
    /// A variable of a [`Repeat`], in eight bytes.
    Variable,
}

/// The executor keeps more than the kernel for each phase that is drawn.
#[derive(Debug)]
pub enum Step<Phase = Kernel> {
    Draw(Phase),
    /// The host interprets a kernel. After that the `records` are zeros again.
    Host {
        kernel: Box<HostKernel>,
        records: Vec<ParamId>,
    },
    Repeat(Box<Repeat>, Vec<Step<Phase>>),
}

/// A loop that the host runs in rounds.
#[derive(Debug)]
pub struct Repeat {
    /// The loop's variables that are the same for all work-items.
    pub variables: Vec<ParamId>,
    /// Whether to enter the loop, and then the first value of each variable.
    pub start: Computation,
    /// Whether to go on after a round, and then the next value of each variable.
    pub advance: Computation,
    /// If work-items leave at different times, a word for each that is zero once it has. The loop ends when all have.
    pub running: Option<ParamId>,
}

impl Program {
    /// The phases learn here of the parameters that were added after they were built.
    pub(super) fn new(parameters: Parameters, mut steps: Vec<Step>) -> Program {
        fn complete(steps: &mut [Step], parameters: &Parameters) {
            for step in steps {
                match step {
                    Step::Draw(phase) => parameters.give_to(phase),
                    Step::Host { .. } => {}
                    Step::Repeat(_, body) => complete(body, parameters),
                }
            }
        }
        complete(&mut steps, &parameters);
        Program { bindings: parameters.into_bindings(), steps }
    }
}

impl Step {
    /// The same step, with something else for each phase that is drawn.
    pub fn try_map<Phase, E>(self, convert: &mut impl FnMut(Kernel) -> Result<Phase, E>) -> Result<Step<Phase>, E> {
        Ok(match self {
            Step::Draw(phase) => Step::Draw(convert(phase)?),
            Step::Host { kernel, records } => Step::Host { kernel, records },
            Step::Repeat(repeat, body) => {
                Step::Repeat(repeat, body.into_iter().map(|step| step.try_map(convert)).collect::<Result<_, _>>()?)
            }
        })
    }
}
