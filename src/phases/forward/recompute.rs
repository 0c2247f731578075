//! Computes what another work-item of the group has stored, given its [`Owner`](super::owner::Owner) equations.

use rustc_hash::FxHashMap;

use super::owner::{Equation, Start};
use super::sites::{Site, Sites};
use crate::ir::{Binary, Input, Linear, Load, Op, Query, Rewriter, Storage, Type, Value};
use crate::phases::draft::{Draft, Parameters, id};
use crate::plan::MAX_LOCAL_BYTES;

/// A value of more operations than this is better computed once, and kept in memory.
const MAX_OPERATIONS: usize = 96;
/// An address that may be larger than this is taken to lie in its array, so that dividing it is cheap.
const MAX_PLAIN_ADDRESS: i128 = 1 << 20;

pub struct Recompute<'a, 'b> {
    draft: &'a Draft<'a>,
    parameters: &'a mut Parameters,
    rewriter: &'a mut Rewriter<'b>,
    sites: &'a Sites,
    site: &'a Site,
    /// In the new graph.
    load: Load,
    /// The owner's value for each old one.
    known: FxHashMap<Value, Value>,
    operations: usize,
}

impl<'a, 'b> Recompute<'a, 'b> {
    pub fn new(
        draft: &'a Draft,
        parameters: &'a mut Parameters,
        rewriter: &'a mut Rewriter<'b>,
        sites: &'a Sites,
        site: &'a Site,
        mut load: Load,
    ) -> Self {
        let graph = &mut rewriter.new;
        if graph.signed(load.offset).magnitude() > MAX_PLAIN_ADDRESS {
            let sum = Linear::of(graph, load.offset);
            let unit = sum.step(false).clamp(1, 64);
            let (elements, rest) = sum.split(unit);
            let elements = elements.build(graph);
            let elements = graph.binary_int(Binary::And, elements, MAX_LOCAL_BYTES as i64 / unit - 1);
            load.offset = rest.plus(&Linear::of(graph, elements), unit).build(graph);
        }
        Recompute { draft, parameters, rewriter, sites, site, load, known: FxHashMap::default(), operations: 0 }
    }

    pub fn stored_value(&mut self) -> Option<Value> {
        let for_any_iteration = self.site.rolled.as_ref().and_then(|rolled| self.value(rolled.value));
        self.operations = 0;
        for_any_iteration.or_else(|| self.value(self.site.store.value))
    }

    /// Whether any work-item has made this store at the load's address.
    pub fn has_stored(&mut self) -> Option<Value> {
        self.operations = 0;
        let (owner, graph) = (&self.site.owner, &mut self.rewriter.new);
        let distance = graph.binary_int(Binary::Sub, self.load.offset, owner.first);
        let over = if owner.stride == 0 { distance } else { graph.floor_rem(distance, owner.stride) };
        let mut holds = graph.binary_int(Binary::Eq, over, 0);
        for &(unknown, bounds) in &owner.bounds {
            let value = self.value(unknown)?;
            let is_within = self.rewriter.new.is_within(value, bounds);
            holds = self.rewriter.new.and(holds, is_within);
        }
        let guard = self.value(self.site.store.guard)?;
        Some(self.rewriter.new.and(holds, guard))
    }

    /// A variable of a loop that has been unrolled stands for its value in the store's iteration.
    fn in_this_iteration(&self, old: Value) -> Value {
        let mut variables = self.site.rolled.iter().flat_map(|rolled| &rolled.variables);
        variables.find(|variable| variable.0 == old).map_or(old, |variable| variable.1)
    }

    fn value(&mut self, old: Value) -> Option<Value> {
        let old = self.in_this_iteration(old);
        let is_unknown = self.site.owner.equations.iter().any(|equation| equation.unknown == old);
        if self.sites.differs.get(old.index()) == Some(&false) && !is_unknown && self.rewriter.is_bound(old) {
            return Some(self.rewriter.get(old));
        }
        if let Some(&known) = self.known.get(&old) {
            return Some(known);
        }
        self.operations += 1;
        if self.operations > MAX_OPERATIONS {
            return None;
        }
        let graph = self.rewriter.old;
        let is_sum =
            graph.ty(old) == Type::I32 && graph.as_const(old).is_none() && Linear::of(graph, old) != Linear::atom(old);
        let value = match graph[old].op {
            _ if is_sum || is_unknown => self.sum(old)?,
            Op::Input(Input::WorkItem(Query::GlobalId, _)) => self.sum(old)?,
            Op::Load { .. } => self.copy_load(old)?,
            Op::Const(..) => self.rewriter.copy(old),
            Op::Input(input) if !matches!(input, Input::WorkItem(Query::LocalId, _)) => self.rewriter.copy(old),
            Op::Unary(_) | Op::Binary(_) | Op::Select | Op::Within { .. } => {
                let mut node = graph[old];
                for operand in &mut node.args[..graph[old].op.arity()] {
                    *operand = self.value(*operand)?;
                }
                self.rewriter.new.add(node)
            }
            _ => return None,
        };
        if let Some(name) = graph.name(old) {
            self.rewriter.new.set_name(value, name.clone());
        }
        self.known.insert(old, value);
        Some(value)
    }

    /// Its guard leaves out that of the store, so that a tile and its halo make the same load.
    fn copy_load(&mut self, old: Value) -> Option<Value> {
        let graph = self.rewriter.old;
        let mut load = graph.as_load(old)?;
        if self.draft.loads_written(graph, old) {
            let access = graph.as_access(old).filter(|_| self.sites.originals.contains(&old))?;
            load.storage = Storage::Param(self.parameters.copy_of(access.param));
        }
        let store_guard =
            self.site.rolled.as_ref().map(|rolled| rolled.guard).into_iter().chain([self.site.store.guard]);
        let of_store: Vec<_> = store_guard.flat_map(|guard| graph.conjuncts(guard)).collect();
        let mut conjuncts = vec![(self.load.guard, true)];
        for (conjunct, truth) in graph.conjuncts(load.guard).into_iter().filter(|own| !of_store.contains(own)) {
            conjuncts.push((self.value(conjunct)?, truth));
        }
        let (offset, new) = (self.value(load.offset)?, &mut self.rewriter.new);
        let (memory, guard) = (new.input(Input::Memory(load.storage)), new.all_of(&conjuncts));
        Some(new.load(Load { memory, offset, guard, ..load }))
    }

    /// An old sum, with the equations put in for its unknowns.
    fn sum(&mut self, old: Value) -> Option<Value> {
        let (graph, range) = (self.rewriter.old, self.draft.setting.range);
        let written = Linear::of(graph, old);
        let (mut sum, mut new) = (Linear::constant(written.constant), Linear::default());
        for (atom, factor) in written.terms {
            sum = sum.plus(&Linear::of(graph, self.in_this_iteration(atom)), factor);
        }
        for (atom, factor) in sum.terms.clone() {
            if let Op::Input(Input::WorkItem(Query::GlobalId, axis)) = graph[atom].op {
                let axis = usize::from(axis);
                sum.add_term(atom, -factor);
                sum = sum.plus(&Linear::of(graph, self.sites.local_ids[axis]), factor);
                new = new.plus(&self.group_start(axis), factor).offset(factor * i64::from(range.offset[axis] as i32));
            }
        }
        for equation in &self.site.owner.equations {
            let (own, theirs) = (sum.factor(equation.unknown), equation.sum.factor(equation.unknown));
            if own != 0 && own % theirs == 0 {
                sum = sum.plus(&equation.sum, -own / theirs);
                new = new.plus(&self.right(equation)?, own / theirs);
            }
        }
        for &(atom, factor) in &sum.terms {
            // An id that the address does not show.
            let value = if self.sites.local_ids.contains(&atom) { None } else { self.value(atom) }?;
            new = new.plus(&Linear::of(&self.rewriter.new, value), factor);
        }
        let new = self.with_global_ids(new.offset(sum.constant));
        Some(new.build(&mut self.rewriter.new))
    }

    fn right(&mut self, Equation { right, .. }: &Equation) -> Option<Linear> {
        let start = match right.start {
            Start::Zero => self.rewriter.new.int(0),
            Start::Address => self.load.offset,
            Start::Dividend { quotient, remainder, divisor } => {
                let (quotient, remainder, graph) =
                    (self.value(quotient)?, self.value(remainder)?, &mut self.rewriter.new);
                Linear::of(graph, remainder).plus(&Linear::of(graph, quotient), divisor).build(graph)
            }
        };
        let value = right.build(&mut self.rewriter.new, start);
        Some(Linear::of(&self.rewriter.new, value))
    }

    /// The group's id times its size.
    fn group_start(&mut self, axis: usize) -> Linear {
        let (graph, range) = (&mut self.rewriter.new, self.draft.setting.range);
        let group = id(graph, range, Query::GroupId, axis);
        Linear::default().plus(&Linear::of(graph, group), range.group_size()[axis].into())
    }

    /// Puts a group's start and a local id together again.
    fn with_global_ids(&mut self, mut sum: Linear) -> Linear {
        let range = self.draft.setting.range;
        for axis in 0..3 {
            let [global, local] =
                [Query::GlobalId, Query::LocalId].map(|query| id(&mut self.rewriter.new, range, query, axis));
            let (start, graph) = (self.group_start(axis), &self.rewriter.new);
            let parts = start.clone().plus(&Linear::of(graph, local), 1).offset((range.offset[axis] as i32).into());
            let whole_less_parts = Linear::of(graph, global).plus(&parts, -1);
            let factor = sum.factor(global);
            sum = sum.plus(&whole_less_parts, -factor);
            let factor = sum.factor(local);
            if start.terms.iter().all(|&(group, size)| sum.factor(group) == factor * size) {
                sum = sum.plus(&whole_less_parts, factor);
            }
        }
        sum
    }
}
