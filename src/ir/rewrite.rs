//! Copies a graph into a new one, node by node. Every pass is a [`Rule`] that says what to copy differently.

use super::{Graph, Item, LoopId, Op, Range, Schedule, Trips, Value, Variable};

pub trait Rule: Sized {
    /// The new value for a node, whose operands have been rewritten.
    fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
        rewriter.copy(old)
    }

    /// Rewrites a loop, and binds its results.
    fn repeat(&mut self, rewriter: &mut Rewriter, id: LoopId) {
        rewriter.copy_loop(self, id);
    }

    /// The parts in which a copied loop carries `old`, a value of `variable`. Each comes with its range at the start
    /// of an iteration.
    fn split(&mut self, rewriter: &mut Rewriter, variable: Variable, old: Value) -> Vec<(Value, Range)> {
        rewriter.whole(variable, old)
    }

    /// The reverse of [`split`](Self::split): binds `old` to the value that has these parts.
    fn join(&mut self, rewriter: &mut Rewriter, _variable: Variable, old: Value, parts: &[Value]) {
        rewriter.bind(old, parts[0]);
    }

    fn trips(&self, old: &Graph, id: LoopId) -> Trips {
        old[id].trips
    }

    /// The condition under which a copied loop is entered.
    fn enter(&mut self, rewriter: &mut Rewriter, id: LoopId) -> Value {
        rewriter.get(rewriter.old[id].enter)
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
    bound: Vec<Option<Value>>,
}

impl<'a> Rewriter<'a> {
    pub fn new(old: &'a Graph, schedule: &'a Schedule, new: Graph) -> Self {
        Rewriter { old, schedule, new, bound: vec![None; old.len()] }
    }

    /// What an old value has become.
    pub fn get(&self, old: Value) -> Value {
        debug_assert!(self.is_bound(old), "operands are rewritten before their users");
        self.bound[old.index()].unwrap_or_default()
    }

    pub fn is_bound(&self, old: Value) -> bool {
        self.bound[old.index()].is_some()
    }

    pub fn bind(&mut self, old: Value, new: Value) {
        self.bound[old.index()] = Some(new);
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

    /// [`Rule::split`] for a variable that stays in one part.
    pub fn whole(&self, variable: Variable, old: Value) -> Vec<(Value, Range)> {
        vec![(self.get(old), self.old.range(variable.carried))]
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
        self.new.set_trips(new, rule.trips(self.old, id));
        let mut changing = vec![];
        for &(slot, result) in slots {
            let variable = old.variables[slot];
            let inits = rule.split(self, variable, variable.init);
            if variable.next == variable.carried || variable.next == variable.init {
                let inits: Vec<Value> = inits.into_iter().map(|(init, _)| init).collect();
                result.into_iter().chain([variable.carried]).for_each(|old| rule.join(self, variable, old, &inits));
                continue;
            }
            let carried: Vec<Value> =
                inits.into_iter().map(|(init, range)| self.new.carry_within(new, init, range)).collect();
            if let Some(name) = self.old.name(variable.carried) {
                carried.iter().for_each(|&part| self.new.set_name(part, name.clone()));
            }
            rule.join(self, variable, variable.carried, &carried);
            changing.push((variable, result, carried.len()));
        }
        self.block(rule, Some(id));
        let next = changing.iter().flat_map(|&(variable, ..)| rule.split(self, variable, variable.next));
        let next: Vec<Value> = next.map(|(next, _)| next).collect();
        let enter = rule.enter(self, id);
        let mut finals = self.new.close_loop(new, enter, self.get(old.again), &next).into_iter();
        for (variable, result, count) in changing {
            let parts: Vec<Value> = finals.by_ref().take(count).collect();
            result.into_iter().for_each(|result| rule.join(self, variable, result, &parts));
        }
    }
}

impl Graph {
    /// The graph that `rule` makes of what `roots` need. The roots are updated.
    pub fn rewrite(&self, roots: &mut [Value], rule: &mut impl Rule) -> Graph {
        self.rewrite_into(Graph::default(), roots, rule)
    }

    fn rewrite_into(&self, new: Graph, roots: &mut [Value], rule: &mut impl Rule) -> Graph {
        let schedule = Schedule::new(self, roots.iter().copied());
        let mut rewriter = Rewriter::new(self, &schedule, new);
        rewriter.block(rule, None);
        roots.iter_mut().for_each(|root| *root = rewriter.get(*root));
        debug_assert_eq!(super::verify(&rewriter.new, roots), Ok(()));
        rewriter.new
    }

    /// Like [`replace`](Self::replace), into a graph that may have nodes already. Loops run only where the condition
    /// that `guard` builds holds, since elsewhere the replacements may be nonsense on which they would never end.
    pub fn copy_into(
        &self,
        new: Graph,
        roots: &mut [Value],
        guard: impl Fn(&mut Graph) -> Value,
        rule: impl FnMut(&mut Rewriter, Value) -> Option<Value>,
    ) -> Graph {
        struct Guarded<G, R>(G, R);
        impl<G: Fn(&mut Graph) -> Value, R: Rule> Rule for Guarded<G, R> {
            fn node(&mut self, rewriter: &mut Rewriter, old: Value) -> Value {
                self.1.node(rewriter, old)
            }

            fn enter(&mut self, rewriter: &mut Rewriter, id: LoopId) -> Value {
                let guard = self.0(&mut rewriter.new);
                rewriter.new.and(guard, rewriter.get(rewriter.old[id].enter))
            }
        }
        self.rewrite_into(new, roots, &mut Guarded(guard, rule))
    }

    /// [`rewrite`](Self::rewrite) with a function that gives the replacement for some nodes.
    pub fn replace(&self, roots: &mut [Value], mut rule: impl FnMut(&mut Rewriter, Value) -> Option<Value>) -> Graph {
        self.rewrite(roots, &mut rule)
    }
}
