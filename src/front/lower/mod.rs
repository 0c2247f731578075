//! Lowers a kernel to the IR by running it symbolically.
//!
//! The state is a stack of slots, each holding the IR value of one scalar of a private variable. Calls are inlined.
//! Both arms of a branch run, and their states meet in selects. What cannot be undone by a select (a load, a store, a
//! loop) is guarded by the whole condition under which the source reaches it.

mod address;
mod arithmetic;
mod arrays;
mod buffer;
mod builtin;
mod bytes;
mod call;
mod carry;
mod expression;
mod flow;
mod leaf;
mod loops;
mod memory;
mod pointer;
mod printf;
mod signature;
mod statement;
mod variable;
mod work_group;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::address::Addresses;
use self::arrays::Chain;
use self::carry::Changes;
use self::flow::{Level, Region};
use self::leaf::{Field, Leaf};
use self::pointer::Origins;
use self::printf::Printing;
use super::limits;
use super::tree::{ExprId, FunctionId, StmtId, Tree, VariableId};
use super::types::Type;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{self, Graph, Hazard, TableId};

type Result<T> = std::result::Result<T, Diagnostic>;

/// More of one kind would only lengthen the refusal.
const HAZARDS_OF_A_KIND: usize = 8;

/// The slot that holds the memory of all the buffers.
const MEMORY: usize = 0;

/// The kernel is right only for launches in which no id, offset or size is above `id_limit`.
pub fn lower_kernel(tree: &Tree, kernel: FunctionId, fast_math: bool, id_limit: u32) -> Result<ir::Kernel> {
    let mut lowering = lower_until_settled(tree, kernel, id_limit, &[])?;
    let (arrays, weight) = lowering.long_chains()?;
    let other = if arrays.is_empty() { None } else { lower_until_settled(tree, kernel, id_limit, &arrays).ok() };
    let in_memory = |other| ir::ArraysInMemory { kernel: finished(other, kernel, fast_math).into(), weight };
    Ok(ir::Kernel { arrays_in_memory: other.map(in_memory), ..finished(lowering, kernel, fast_math) })
}

fn finished(lowering: Lowering, kernel: FunctionId, fast_math: bool) -> ir::Kernel {
    let (tree, function) = (lowering.tree, &lowering.tree[kernel]);
    let params = (0..lowering.params.len() as u32).map(ir::ParamId);
    ir::Kernel {
        private_arrays: params.filter(|&param| lowering.private_array(param).is_some()).collect(),
        arrays_in_memory: None,
        name: function.name.to_string(),
        span: function.span,
        images: lowering.image_types(function),
        outputs: lowering.graph.outputs(lowering.slots[MEMORY].number()),
        params: lowering.params,
        declared: function.parameters.len() + usize::from(lowering.printing.has_buffer()),
        printer: lowering.printing.into_printer(),
        counters: Vec::new(),
        members: function.parameters.iter().map(|&parameter| signature::members_of(tree, parameter)).collect(),
        tables: lowering.tables,
        graph: lowering.graph,
        hazards: lowering.hazards,
        required_group_size: function.required_group_size,
        group_size_hint: function.group_size_hint,
        vector_hint: function.vector_hint.map(|ty| tree.types.name(ty)),
        fast_math,
    }
}

/// A try may find that the kernel prints, or that it takes an address which an earlier cast should have known.
fn lower_until_settled<'a>(
    tree: &'a Tree,
    kernel: FunctionId,
    id_limit: u32,
    in_memory: &'a [VariableId],
) -> Result<Lowering<'a>> {
    let (mut addresses, mut locals, mut prints) = (Addresses::default(), Vec::new(), false);
    loop {
        let mut lowering = Lowering { id_limit, addresses, in_memory, ..Lowering::new(tree) };
        let arguments = lowering.signature(&tree[kernel])?;
        if prints {
            lowering.add_print_buffer()?;
        }
        // `addresses` knows these by their numbers as parameters.
        locals.iter().try_for_each(|&(variable, _)| lowering.local_variable(variable).map(drop))?;
        lowering.at(tree[kernel].span);
        lowering.inline(kernel, arguments)?;

        if lowering.printing.lacks_buffer() {
            (addresses, locals, prints) = (Addresses::default(), Vec::new(), true);
        } else if lowering.addresses.were_missed() {
            (addresses, locals) = (lowering.addresses.for_another_try(), Vec::from_iter(lowering.locals));
            locals.sort_by_key(|&(_, param)| param);
        } else {
            return lowering.addresses.check().map(|()| lowering);
        }
    }
}

/// The value of a constant integer expression. The IR folds it, just as it would in a kernel.
pub fn evaluate(tree: &Tree, expression: ExprId) -> Option<i128> {
    let mut lowering = Lowering::new(tree);
    let value = lowering.scalar(expression).ok()?;
    lowering.addresses.check().ok()?;
    Some(tree[expression].ty.element()?.wrap(lowering.graph.as_const(value)?.into()))
}

struct Lowering<'a> {
    tree: &'a Tree,
    graph: Graph,
    params: Vec<ir::Param>,
    /// The parameter that stands for each `local` variable, and for each private array that is `in_memory`.
    locals: FxHashMap<VariableId, ir::ParamId>,
    in_memory: &'a [VariableId],
    chains: Vec<Chain>,
    tables: Vec<ir::Table>,
    hazards: Vec<(Hazard, Span)>,
    id_limit: u32,

    /// The memory behind the parameters of the kernel, and then the scalars of the private variables.
    slots: Vec<Leaf>,
    /// The private variables in scope with their first slots, in the order of the slots.
    live: Vec<(VariableId, usize)>,
    first_slots: FxHashMap<VariableId, usize>,
    /// The contents of the constant variables that have been read.
    constants: FxHashMap<VariableId, Rc<[Leaf]>>,
    table_ids: FxHashMap<VariableId, Option<TableId>>,
    origins: Origins,
    addresses: Addresses,
    printing: Printing,
    layouts: FxHashMap<Type, Rc<[Field]>>,

    /// The conditions under which the current code runs, outermost first.
    path: Vec<Level>,
    /// The constructs that a jump can leave, outermost first.
    regions: Vec<Region>,
    /// The function being inlined, and the calls that led to it.
    function: Option<FunctionId>,
    calls: Vec<ExprId>,
    /// What `Old` stands for in each open `Update`.
    olds: Vec<Vec<Leaf>>,
    /// What each loop was last seen to change, by the calls that led to it.
    loop_changes: FxHashMap<(StmtId, Vec<ExprId>), Changes>,

    /// The place in the program that is being lowered. Inside the library, that is the program's call.
    span: Span,
    depth: usize,
    work: Work,
}

#[derive(Clone, Copy, Default)]
struct Work {
    /// About one for each operation on a scalar, counting what was tried and dropped.
    steps: usize,
    /// The accesses to private variables that became chains of selects.
    chains: usize,
}

impl Work {
    fn since(self, start: Work) -> Work {
        Work { steps: self.steps - start.steps, chains: self.chains - start.chains }
    }
}

impl<'a> Lowering<'a> {
    fn new(tree: &'a Tree) -> Lowering<'a> {
        let mut graph = Graph::default();
        let memory = Leaf::Number(graph.initial_memory());
        Lowering {
            tree,
            id_limit: u32::MAX,
            path: vec![Level::always(&mut graph)],
            graph,
            params: Vec::new(),
            locals: FxHashMap::default(),
            in_memory: &[],
            chains: Vec::new(),
            tables: Vec::new(),
            hazards: Vec::new(),
            slots: vec![memory],
            live: Vec::new(),
            first_slots: FxHashMap::default(),
            constants: FxHashMap::default(),
            table_ids: FxHashMap::default(),
            origins: Origins::default(),
            addresses: Addresses::default(),
            printing: Printing::default(),
            layouts: FxHashMap::default(),
            regions: Vec::new(),
            function: None,
            calls: Vec::new(),
            olds: Vec::new(),
            loop_changes: FxHashMap::default(),
            span: Span::default(),
            depth: 0,
            work: Work::default(),
        }
    }

    fn is_in_library(&self) -> bool {
        self.function.is_some_and(|function| self.tree[function].is_library)
    }

    /// Says where the nodes and errors that follow come from.
    fn at(&mut self, span: Span) {
        if !self.is_in_library() {
            self.span = span;
            self.graph.set_span(span);
        }
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span, message)
    }

    fn hazard(&mut self, hazard: Hazard, span: Span) {
        let count = self.hazards.iter().filter(|known| known.0 == hazard).count();
        if count < HAZARDS_OF_A_KIND && !self.hazards.contains(&(hazard, span)) {
            self.hazards.push((hazard, span));
        }
    }

    /// Counts work against the limits.
    fn spend(&mut self, steps: usize) -> Result<()> {
        self.work.steps += steps;
        self.tree.steps.update(|total| total.saturating_add(steps));
        if self.tree.steps.get() > limits::PROGRAM_STEPS {
            return Err(self
                .error("the program is too large once its calls are inlined")
                .help("build fewer kernels at once"));
        }
        if self.work.steps > limits::KERNEL_STEPS || self.graph.len() > limits::NODES {
            let error = self.error("the kernel is too large once its calls are inlined");
            return Err(error.label("the limit was reached here").help("use loops, or split it into several kernels"));
        }
        Ok(())
    }

    /// Lowers something that may hold more of its own kind.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::EXPRESSION_DEPTH {
            let message = format!("operators and calls are nested more than {} deep", limits::EXPRESSION_DEPTH);
            return Err(self.error(message).help("keep partial results in variables"));
        }
        self.spend(1)?;
        self.depth += 1;
        let lowered = limits::with_stack(|| lower(self));
        self.depth -= 1;
        lowered
    }
}
