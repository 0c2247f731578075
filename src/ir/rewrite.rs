//! Copies a graph into a new one, node by node. Every pass is a [`Rule`] that says what to copy differently.

use super::{Graph, Item, LoopId, Op, Schedule, Value};

pub trait Rule: Sized {
    /// The new value for a node, whose operands have been rewritten.
    fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
        rewriter.copy(old)
    }

    /// Rewrites a loop, and binds its results.
    fn repeat(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        rewriter.copy_loop(self, id);
    }
}

/// A closure is a rule that replaces some nodes.
impl<F: FnMut(&mut Rewriter, Value) -> Option<Value>> Rule for F {
    fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
        self(rewriter, old).unwrap_or_else(|| rewriter.copy(old))
    }
}

pub struct Rewriter<'a> {
    pub old: &'a Graph,
    pub schedule: &'a Schedule,
    pub new: Graph,
    bound: Vec<Value>,
}

impl<'a> Rewriter<'a> {
    pub fn new(old: &'a Graph, schedule: &'a Schedule, new: Graph) -> Self {
        Rewriter { old, schedule, new, bound: vec![Value::default(); old.len()] }
    }

    /// What an old value has become.
    pub fn get(&self, old: Value) -> Value {
        self.bound[old.index()]
    }

    pub fn bind(&mut self, old: Value, new: Value) {
        self.bound[old.index()] = new;
        if let Some(name) = self.old.name(old) {
            self.new.set_name(new, name.clone());
        }
    }

    /// The same node over the new operands.
    pub fn copy(&mut self, old: Value) -> Value {
        match self.old[old].op {
            Op::Input(input) => self.new.input_within(input, self.old.range(old)),
            _ => self.new.add(self.old[old].map(|operand| self.get(operand))),
        }
    }

    /// Rewrites a loop's body, or with `None` the whole graph.
    pub fn block(&mut self, rule: &mut impl Rule, scope: Option<LoopId>) {
        for &item in self.schedule.items(scope) {
            match item {
                Item::Value(old) => {
                    self.new.set_span(self.old.span(old));
                    let new = rule.node(self, old);
                    self.bind(old, new);
                }
                Item::Loop(id) => rule.repeat(self, id),
            }
        }
    }

    /// Copies a loop, without the variables that never change.
    pub fn copy_loop(&mut self, rule: &mut impl Rule, id: LoopId) {
        let (old, slots) = (&self.old[id], self.schedule.slots(id));
        self.new.set_span(old.span);
        let new = self.new.open_loop();
        self.new.set_max_trips(new, old.max_trips);
        let mut changing = vec![];
        for &(slot, result) in slots {
            let variable = old.variables[slot];
            let init = self.get(variable.init);
            if variable.next == variable.carried || variable.next == variable.init {
                [Some(variable.carried), result].into_iter().flatten().for_each(|old| self.bind(old, init));
            } else {
                let carried = self.new.carry_within(new, init, self.old.range(variable.carried));
                self.bind(variable.carried, carried);
                changing.push((variable.next, result));
            }
        }
        self.block(rule, Some(id));
        let next: Vec<Value> = changing.iter().map(|&(next, _)| self.get(next)).collect();
        let finals = self.new.close_loop(new, self.get(old.enter), self.get(old.again), &next);
        for ((_, result), value) in changing.into_iter().zip(finals) {
            result.into_iter().for_each(|result| self.bind(result, value));
        }
    }
}

impl Graph {
    /// The graph that `rule` makes of what `roots` need. The roots are updated.
    pub fn rewrite(&self, roots: &mut [Value], rule: &mut impl Rule) -> Graph {
        let schedule = Schedule::new(self, roots.iter().copied());
        let mut rewriter = Rewriter::new(self, &schedule, Graph::default());
        rewriter.block(rule, None);
        roots.iter_mut().for_each(|root| *root = rewriter.get(*root));
        debug_assert_eq!(super::verify(&rewriter.new, roots), Ok(()));
        rewriter.new
    }

    /// [`rewrite`](Self::rewrite) with a function that gives the replacement for some nodes.
    pub fn replace(&self, roots: &mut [Value], mut rule: impl FnMut(&mut Rewriter, Value) -> Option<Value>) -> Graph {
        self.rewrite(roots, &mut rule)
    }
}
