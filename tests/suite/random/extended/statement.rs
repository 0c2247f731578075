//! What a kernel does for one cell: it stores to the cell's slots, reads them back, branches and loops.

use super::output::Output;
use crate::random::bounded::Bounded;
use crate::random::generator::{Generator, Type};
use crate::support::types::Scalar;

/// Which slots of an output a statement may touch. The subset leaves out a loop that reads what an earlier iteration
/// stored at a moving index, so a loop treats each output in one way, unless it is the cell's own struct.
#[derive(Clone)]
enum Reach {
    Any,
    /// Those with constant numbers.
    Fixed,
    /// The one that belongs to this iteration.
    Moving(String),
    /// One that data picks, and only to store to it.
    Scattered,
}

pub struct Body<'a> {
    generator: &'a mut Generator,
    outputs: &'a [Output],
    /// One for each output.
    reaches: Vec<Reach>,
    lines: Vec<String>,
}

impl<'a> Body<'a> {
    pub fn new(generator: &'a mut Generator, outputs: &'a [Output]) -> Self {
        Body { generator, outputs, reaches: vec![Reach::Any; outputs.len()], lines: Vec::new() }
    }

    /// Every output is stored to.
    pub fn statements(mut self) -> Vec<String> {
        let mut subjects = Vec::from_iter(0..self.outputs.len());
        for _ in 0..self.generator.pick(&[0, 0, 1, 1, 2]) {
            subjects.push(self.any_output());
        }
        self.generator.rng.shuffle(&mut subjects);
        for output in subjects {
            self.statement(output, 2);
        }
        self.lines
    }

    fn any_output(&mut self) -> usize {
        self.generator.rng.usize(..self.outputs.len())
    }

    /// Code that stores to an output, and perhaps does more.
    fn statement(&mut self, output: usize, depth: u32) {
        let nesting = self.generator.loops.len();
        match self.generator.rng.u32(if depth == 0 { 7..16 } else { 0..16 }) {
            0..2 => self.branch(output, depth - 1),
            2 | 3 if nesting == 0 && !self.outputs[output].members.is_empty() => self.running_sums(output),
            2..7 if nesting == 0 => self.outer_loop(output, depth - 1),
            2 => self.inner_loop(output),
            7 | 8 => {
                let source = self.any_output();
                self.read_back(source);
                self.store(output);
            }
            9 => {
                let jump =
                    self.generator.pick(&["return", "break", "break", "continue"][..if nesting > 0 { 4 } else { 1 }]);
                self.store(output);
                self.lines.push(format!("if ({}) {jump};", self.generator.condition(0)));
            }
            _ => self.store(output),
        }
    }

    fn branch(&mut self, output: usize, depth: u32) {
        self.lines.push(format!("if ({}) {{", self.generator.condition(0)));
        self.statement(output, depth);
        if self.generator.one_in(3) {
            self.lines.push("} else {".to_owned());
            let other = self.any_output();
            self.statement(other, depth);
        }
        self.lines.push("}".to_owned());
    }

    /// A loop over the slots of one output, or some of them.
    fn outer_loop(&mut self, output: usize, depth: u32) {
        // With a single slot, the loop can only accumulate, so it may be longer.
        let turns =
            Some(self.outputs[output].slots).filter(|&slots| slots > 1).unwrap_or(self.generator.rng.i64(1..=20));
        let counter = self.open_loop(turns);
        for (reach, output) in self.reaches.iter_mut().zip(self.outputs) {
            *reach = match self.generator.rng.u32(..10) {
                _ if !output.members.is_empty() => Reach::Any,
                0 if output.is_block => Reach::Scattered,
                1 if output.slots >= turns => Reach::Moving(format!("({} - {counter})", output.slots - 1)),
                2..9 if output.slots >= turns => Reach::Moving(counter.clone()),
                _ => Reach::Fixed,
            };
        }
        if self.generator.one_in(4) {
            self.lines.push(format!("if ({}) break;", self.generator.condition(0)));
        }
        if self.generator.one_in(3) {
            let term = self.generator.load(Type::INT);
            self.lines.push(self.generator.absorption(&term, Type::INT));
        }
        self.statement(output, depth);
        if self.generator.one_in(3) {
            let other = self.any_output();
            self.statement(other, 0);
        }
        self.close_loop();
        self.reaches.fill(Reach::Any);
    }

    /// Each iteration reads what the one before it stored.
    fn running_sums(&mut self, index: usize) {
        let output = &self.outputs[index];
        let k = self.open_loop(output.slots - 1);
        let [earlier, later] = [k.clone(), format!("{k} + 1")].map(|slot| output.place(self.generator, &slot));
        self.lines.push(format!("{later} = {};", self.generator.sum(&later, &earlier, output.value_type)));
        self.close_loop();
    }

    /// A loop that stores again and again to what the loop around it may reach.
    fn inner_loop(&mut self, output: usize) {
        let turns = self.generator.rng.i64(1..=6);
        self.open_loop(turns);
        self.store(output);
        self.close_loop();
    }

    /// Returns the counter, which stays below `turns`.
    fn open_loop(&mut self, turns: i64) -> String {
        let generator = &mut *self.generator;
        let bound = match generator.rng.u32(..6) {
            0 => format!("min(turns, {turns})"),
            1 => format!("{} % {}", generator.load(Type::UCHAR), turns + 1),
            2 => format!("min(x + 1, {turns})"),
            _ => turns.to_string(),
        };
        let k = generator.fresh("k");
        self.lines.push(match generator.rng.u32(..8) {
            0 => format!("for (int {k} = {bound} - 1; {k} >= 0; {k}--) {{"),
            1 => format!("for (int {k} = {}; {k} < {bound}; {k} += 2) {{", generator.rng.u32(..2)),
            _ => format!("for (int {k} = 0; {k} < {bound}; {k}++) {{"),
        });
        generator.counters.push(Bounded::new(&k, turns));
        generator.loops.push(k.clone());
        k
    }

    fn close_loop(&mut self) {
        self.generator.counters.pop();
        self.generator.loops.pop();
        self.lines.push("}".to_owned());
    }

    /// The number of a slot that is within reach.
    fn slot(&mut self, output: usize) -> String {
        let (generator, Output { slots, is_block, .. }) = (&mut *self.generator, &self.outputs[output]);
        let counter = generator.loops.last().cloned();
        let by_data = |generator: &mut Generator| format!("({} % {slots})", generator.read(Type::UCHAR, 0));
        match (&self.reaches[output], counter, generator.rng.u32(..5)) {
            (Reach::Moving(slot), ..) => slot.clone(),
            (Reach::Scattered, ..) => by_data(generator),
            (Reach::Any, _, 0) if *is_block => by_data(generator),
            (Reach::Any, Some(k), 1 | 2) => format!("min({k}, {})", slots - 1),
            (Reach::Any, Some(k), 3) => format!("clamp({k} - 1, 0, {})", slots - 1),
            _ => generator.rng.i64(0..*slots).to_string(),
        }
    }

    /// A slot, a part of one or a member beside the slots, with its type.
    fn place(&mut self, index: usize) -> (String, Type) {
        let (slot, output) = (self.slot(index), &self.outputs[index]);
        let (generator, whole) = (&mut *self.generator, output.value_type);
        let place = output.place(generator, &slot);
        match generator.rng.u32(..8) {
            0 | 1 if !output.members.is_empty() => generator.pick(&output.members),
            0 if whole.width > 1 => {
                (format!("({place}{})", generator.distinct_lanes(whole.width, 1)), whole.with_width(1))
            }
            // A part of a float would make it one that is not tame.
            2 if whole.scalar.size > 1 && !whole.is_float() => {
                let part = if whole.scalar.size > 2 && generator.rng.bool() { Scalar::USHORT } else { Scalar::UCHAR };
                let which = generator.rng.usize(..whole.scalar.size * whole.width / part.size);
                (format!("(((global {} *)&{place})[{which}])", part.name), Type::INT.of(part))
            }
            _ => (place, whole),
        }
    }

    fn may_read(&self, output: usize) -> bool {
        !matches!(self.reaches[output], Reach::Scattered)
    }

    /// Adds something of an output to a variable.
    fn read_back(&mut self, output: usize) {
        let (value, value_type) = match &self.outputs[output].unowned {
            Some(element) if self.generator.one_in(3) => (element.clone(), self.outputs[output].value_type),
            _ if self.may_read(output) => self.place(output),
            _ => return,
        };
        self.lines.push(self.generator.absorption(&value, value_type));
    }

    fn store(&mut self, index: usize) {
        let output = &self.outputs[index];
        let may_be_wide = output.is_block && output.value_type.width == 1 && output.slots > 1;
        if may_be_wide && self.generator.loops.is_empty() && self.generator.one_in(6) {
            return self.wide_store(output);
        }
        let (place, value_type) = self.place(index);
        let mut value = self.value(value_type);
        if self.may_read(index) && self.generator.rng.u32(..5) < 2 {
            let (old, old_type) =
                if self.generator.rng.bool() { (place.clone(), value_type) } else { self.place(index) };
            let old = self.generator.convert(old, old_type, value_type);
            value = self.generator.sum(&old, &value, value_type);
        }
        self.lines.push(format!("{place} = {value};"));
    }

    /// Several slots at once.
    fn wide_store(&mut self, output: &Output) {
        let width = self.generator.rng.i64(2..=output.slots.min(4));
        let first = self.generator.rng.i64(0..=output.slots - width);
        let value = self.value(output.value_type.with_width(width as usize));
        let place = output.place(self.generator, &first.to_string());
        self.lines.push(format!("vstore{width}({value}, 0, &{place});"));
    }

    /// It differs between cells, iterations and statements, so that a store by the wrong one shows.
    fn value(&mut self, wanted: Type) -> String {
        let generator = &mut *self.generator;
        let counters = String::from_iter(generator.loops.iter().map(|counter| format!(" + 7 * {counter}")));
        let mark = format!("(3 * i{counters} + {})", generator.rng.u32(..100));
        // Nothing deeper: with work-groups, PoCL 3.1 miscompiles a loop that converts a constant with saturation.
        let (mark, other) = (generator.convert(mark, Type::INT, wanted), generator.leaf(wanted));
        generator.sum(&mark, &other, wanted)
    }
}
