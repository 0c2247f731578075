//! Random statements. Every loop has a small bound, and every variable is initialised.

use super::bounded::Bounded;
use super::generator::{Generator, Name, Storage, Type};

/// No loop runs more often.
pub const MOST_TURNS: i64 = 20;

impl Generator {
    /// Lines of source, with the names that they declare out of scope afterwards.
    pub fn block(&mut self, statements: usize, depth: u32) -> Vec<String> {
        let in_scope = self.names.len();
        let lines = (0..statements).flat_map(|_| self.statement(depth)).map(|line| format!("    {line}")).collect();
        self.names.truncate(in_scope);
        lines
    }

    /// Declares a variable, or an array if `length` is given.
    pub fn declaration(&mut self, value_type: Type, length: Option<usize>) -> String {
        let text = self.fresh("v");
        let (line, storage) = match length {
            None => (format!("{value_type} {text} = {};", self.expression(value_type, 1)), Storage::Variable),
            Some(length) => {
                let values: Vec<_> = (0..self.rng.usize(1..=length)).map(|_| self.expression(value_type, 0)).collect();
                (format!("{value_type} {text}[{length}] = {{{}}};", values.join(", ")), Storage::Array { length })
            }
        };
        self.names.push(Name { text, value_type, storage });
        line
    }

    fn statement(&mut self, depth: u32) -> Vec<String> {
        match self.rng.u32(if depth == 0 { 7..20 } else { 0..20 }) {
            0..3 => self.branch(depth - 1),
            3..6 => self.repetition(depth - 1),
            6 => self.switch(depth - 1),
            7 => {
                let value_type = self.any_type();
                vec![self.declaration(value_type, None)]
            }
            8..11 if !self.loops.is_empty() => {
                vec![format!("if ({}) {};", self.condition(1), self.pick(&["break", "continue", "break", "return"]))]
            }
            8 => vec![format!("if ({} && (i & 3) == 1) return;", self.condition(0))],
            _ => vec![self.assignment()],
        }
    }

    /// Most assignments use the old value, so that little of the kernel is dead.
    fn assignment(&mut self) -> String {
        let is_writable = |name: &&Name| matches!(name.storage, Storage::Variable | Storage::Array { .. });
        let name = self.pick(&Vec::from_iter(self.names.iter().filter(is_writable).cloned()));
        let (mut place, mut value_type) = (self.element(&name, 1), name.value_type);
        if value_type.width > 1 && self.one_in(3) {
            place += &self.swizzle(value_type.width, 1);
            value_type.width = 1;
        }
        let depth = self.rng.u32(0..3);
        let value = match self.rng.u32(..6) {
            0 => self.expression(value_type, depth + 1),
            1 if !value_type.is_float() => return format!("{place} ^= {};", self.expression(value_type, depth + 1)),
            _ => self.combine(&place, value_type, depth),
        };
        format!("{place} = {value};")
    }

    fn body(&mut self, depth: u32) -> Vec<String> {
        let statements = self.rng.usize(1..=2);
        self.block(statements, depth)
    }

    fn branch(&mut self, depth: u32) -> Vec<String> {
        let mut lines = vec![format!("if ({}) {{", self.condition(1))];
        lines.extend(self.body(depth));
        if self.rng.bool() {
            lines.push("} else {".into());
            lines.extend(self.body(depth));
        }
        lines.push("}".into());
        lines
    }

    /// A loop's bound, now and then large enough for the loop to be unrolled only in part.
    pub fn turns(&mut self) -> i64 {
        let most = self.pick(&[4, 4, MOST_TURNS]);
        self.rng.i64(0..=most)
    }

    fn repetition(&mut self, depth: u32) -> Vec<String> {
        let bound = match self.rng.u32(..4) {
            0 => self.turns().to_string(),
            1 => "turns".to_owned(),
            _ => format!("({} & 7)", self.expression(Type::INT, 1)),
        };
        let k = self.fresh("k");
        let (open, close) = match self.rng.u32(..4) {
            0 => (format!("int {k} = {bound}; while ({k}-- > 0) {{"), "}".to_owned()),
            1 => (format!("int {k} = 0; do {{"), format!("}} while (++{k} < {bound});")),
            _ => (format!("for (int {k} = 0; {k} < {bound}; {k} += {}) {{", self.pick(&[1, 1, 2])), "}".to_owned()),
        };
        self.counters.push(Bounded::new(&k, MOST_TURNS));
        self.loops.push(k);
        let body = self.body(depth);
        self.loops.pop();
        self.counters.pop();
        [vec![open], body, vec![close]].concat()
    }

    fn switch(&mut self, depth: u32) -> Vec<String> {
        let mut labels = ["case 0:", "case 1: case 3:", "default:"];
        self.rng.shuffle(&mut labels);
        let mut lines = vec![format!("switch ({} & 3) {{", self.expression(Type::INT, 1))];
        for label in &labels[..self.rng.usize(2..=3)] {
            lines.push(format!("{label} {{"));
            lines.extend(self.block(1, depth));
            lines.push(if self.one_in(3) { "}" } else { "} break;" }.into());
        }
        lines.push("}".into());
        lines
    }
}
