//! Barriers, and the branches and loops around them, which a whole group takes together.
//!
//! Rules change only at a barrier. Where paths meet, they are under the same rules or come straight to a barrier.

use super::Kernel;
use super::rule::Rule;
use crate::random::bounded::Bounded;
use crate::random::generator::Type;

const LOCAL_FENCE: &str = "barrier(CLK_LOCAL_MEM_FENCE);";

impl Kernel {
    /// Code with at least one barrier.
    pub(super) fn section(&mut self, depth: u32) {
        match self.generator.rng.u32(if depth == 0 { 8..16 } else { 0..18 }) {
            0 | 1 => self.branch(depth - 1),
            2..6 => self.counted_loop(depth - 1),
            6 | 7 => self.loop_that_ends_on_data(depth - 1),
            16 => self.queue(),
            17 => {
                self.interval();
                let condition = self.uniform_condition();
                self.lines.push(format!("if ({condition} && y % 2) return;"));
            }
            _ => self.interval(),
        }
    }

    fn sections(&mut self, depth: u32) {
        let depth = if self.generator.rng.bool() { depth } else { 0 };
        for _ in 0..self.generator.pick(&[1, 1, 2]) {
            self.section(depth);
        }
    }

    /// A barrier, and statements under new rules.
    fn interval(&mut self) {
        let rules = self.new_rules();
        self.barrier(rules);
        self.statements();
    }

    fn new_rules(&mut self) -> Vec<Rule> {
        self.arrays.clone().iter().map(|array| self.rule(array)).collect()
    }

    fn barrier(&mut self, rules: Vec<Rule>) {
        let has = |is_global| self.arrays.iter().any(|array| array.is_global == is_global);
        let line = match (has(false), has(true)) {
            (true, true) => "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
            (false, true) => "barrier(CLK_GLOBAL_MEM_FENCE);",
            _ => LOCAL_FENCE,
        };
        self.lines.push(line.to_owned());
        self.rules = rules;
    }

    pub(super) fn barrier_before_reading(&mut self) {
        self.barrier(vec![Rule::Read; self.arrays.len()]);
    }

    /// A small number, never negative, that is the same throughout a group.
    pub(super) fn choice(&mut self) -> String {
        match (self.generator.rng.u32(..6), self.generator.loops.last().cloned()) {
            (0, _) => "turns".to_owned(),
            (1, Some(counter)) => counter,
            (1..4, _) => "y".to_owned(),
            _ => format!("{}[y]", self.buffer("choices", Type::UCHAR, self.h, "uniform(0, 8)")),
        }
    }

    /// Like a choice, but it may come from an array, so it holds only until the next barrier.
    fn shared_choice(&mut self) -> String {
        let readable = (0..self.arrays.len()).filter(|&array| matches!(self.rules[array], Rule::Read));
        match self.generator.rng.choice(Vec::from_iter(readable)) {
            Some(array) if !self.generator.one_in(3) => {
                let array = &self.arrays[array];
                let value = array.at(&self.generator.rng.i64(0..array.length).to_string());
                self.generator.convert(value, array.element, Type::UCHAR)
            }
            _ => self.choice(),
        }
    }

    fn uniform_condition(&mut self) -> String {
        format!("{} % 3 {} 1", self.shared_choice(), self.generator.pick(&["==", "!=", ">="]))
    }

    fn branch(&mut self, depth: u32) {
        let (condition, before) = (self.uniform_condition(), self.rules.clone());
        let restores_rules = self.generator.rng.bool();
        let mut opening = format!("if ({condition}) {{");
        for _ in 0..self.generator.pick(&[1, 1, 2]) {
            self.lines.push(std::mem::replace(&mut opening, "} else {".to_owned()));
            self.sections(depth);
            if restores_rules {
                self.barrier(before.clone());
            }
            self.rules.clone_from(&before);
        }
        self.lines.push("}".to_owned());
        if restores_rules { self.statements() } else { self.interval() }
    }

    /// Until a barrier, since the rules differ between the paths that meet here.
    fn forget_rules(&mut self) {
        self.rules.fill(Rule::Untouched);
    }

    /// `body` is given the counter, which stays below 5.
    fn with_counter(&mut self, body: impl FnOnce(&mut Self, &str)) {
        let k = self.generator.fresh("k");
        self.generator.counters.push(Bounded::new(&k, 5));
        self.generator.loops.push(k.clone());
        body(self, &k);
        self.generator.counters.pop();
        self.generator.loops.pop();
        self.forget_rules();
    }

    fn counted_loop(&mut self, depth: u32) {
        let bound = match self.generator.rng.u32(..4) {
            0 => "turns".to_owned(),
            1 => format!("{} % 4", self.choice()),
            _ => self.generator.rng.u32(1..=5).to_string(),
        };
        let waits_last = self.generator.rng.bool();
        if waits_last {
            self.barrier(vec![Rule::Untouched; self.arrays.len()]);
        }
        self.with_counter(|kernel, k| {
            kernel.lines.push(match kernel.generator.rng.u32(..4) {
                0 => format!("for (int {k} = {bound} - 1; {k} >= 0; {k}--) {{"),
                _ => format!("for (int {k} = 0; {k} < {bound}; {k}++) {{"),
            });
            if waits_last {
                kernel.rules = kernel.new_rules();
                kernel.statements();
                if kernel.generator.rng.bool() {
                    kernel.sections(depth);
                }
                kernel.barrier(vec![Rule::Untouched; kernel.arrays.len()]);
            } else {
                kernel.forget_rules();
                kernel.sections(depth);
                if kernel.generator.one_in(4) {
                    let (condition, jump) = (kernel.uniform_condition(), kernel.generator.pick(&["break", "continue"]));
                    kernel.lines.push(format!("if ({condition}) {jump};"));
                    kernel.interval();
                }
            }
            kernel.lines.push("}".to_owned());
        });
        if waits_last {
            self.rules = self.new_rules();
            self.statements();
        } else {
            self.interval();
        }
    }

    /// Any work-item may ask for another round.
    fn loop_that_ends_on_data(&mut self, depth: u32) {
        let again = self.generator.fresh("again");
        self.declarations.push(format!("local int {again};"));
        self.with_counter(|kernel, k| {
            kernel.lines.extend([format!("int {k} = 0;"), "do {".to_owned()]);
            kernel.forget_rules();
            kernel.sections(depth);
            let raise =
                kernel.generator.pick(&["AGAIN = 1", "AGAIN = 1", "atomic_inc(&AGAIN)"]).replace("AGAIN", &again);
            let odds = kernel.w;
            kernel.lines.extend([
                LOCAL_FENCE.to_owned(),
                format!("if (x == 0) {again} = 0;"),
                LOCAL_FENCE.to_owned(),
                format!("if (++{k} < 4 && (ushort)(sum + {k}) / 4 % {odds} == 0) {raise};"),
                LOCAL_FENCE.to_owned(),
                format!("}} while ({again});"),
            ]);
        });
        self.interval();
    }

    /// Some work-items append to a list. Its order is free, so it is only added up.
    fn queue(&mut self) {
        let [list, length, k] = ["list", "length", "k"].map(|prefix| self.generator.fresh(prefix));
        let element = Type::INT.of(self.generator.integer());
        self.declarations.extend([format!("local {element} {list}[{}];", self.w), format!("local int {length};")]);
        let (condition, value) = (self.generator.condition(0), self.value(element));
        self.lines.extend([
            LOCAL_FENCE.to_owned(),
            format!("if (x == 0) {length} = 0;"),
            LOCAL_FENCE.to_owned(),
            format!("if ({condition}) {list}[atomic_inc(&{length})] = {value};"),
            LOCAL_FENCE.to_owned(),
            format!("for (int {k} = 0; {k} < {length}; {k}++) sum += (uint){list}[{k}];"),
        ]);
        self.interval();
    }
}
