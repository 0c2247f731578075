//! Random statements. Every variable is initialised.

use super::generator::{Generator, Name, Storage, Type};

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
            None => {
                let value = match self.rng.u32(..4) {
                    0 => "0".to_owned(),
                    1 => self.load(value_type),
                    _ => self.expression(value_type, 1),
                };
                (format!("{value_type} {text} = {value};"), Storage::Variable)
            }
            Some(length) => {
                let values: Vec<_> = (0..self.rng.usize(1..=length)).map(|_| self.expression(value_type, 0)).collect();
                (format!("{value_type} {text}[{length}] = {{{}}};", values.join(", ")), Storage::Array { length })
            }
        };
        self.names.push(Name { text, value_type, storage });
        line
    }

    fn statement(&mut self, depth: u32) -> Vec<String> {
        match self.rng.u32(if depth == 0 { 17..40 } else { 0..40 }) {
            0..4 => self.branch(depth - 1),
            4..15 => self.repetition(depth - 1),
            15 => self.switch(depth - 1),
            16 if self.loops.is_empty() => self.insertion_sort(),
            17 => {
                let value_type = self.any_type();
                vec![self.declaration(value_type, None)]
            }
            18..22 if !self.loops.is_empty() => {
                let depth = self.rng.u32(..2);
                let condition = self.condition(depth);
                vec![format!("if ({condition}) {};", self.pick(&["break", "continue", "break", "break", "return"]))]
            }
            18 => vec![format!("if ({} && (i & 3) == 1) return;", self.condition(0))],
            22..26 => vec![self.movement()],
            _ => vec![self.assignment()],
        }
    }

    /// A variable, an element of an array, or some lanes of either, with its type.
    fn place(&mut self) -> (String, Type) {
        let is_writable = |name: &Name| matches!(name.storage, Storage::Variable | Storage::Array { .. });
        let name = self.name(is_writable).expect("every kernel has an output");
        let (place, value_type) = (self.element(&name, 1), name.value_type);
        if value_type.width > 1 && self.one_in(3) {
            let count = self.rng.usize(1..=value_type.width.min(4));
            return (place + &self.distinct_lanes(value_type.width, count), value_type.with_width(count));
        }
        (place, value_type)
    }

    /// Most assignments use the old value, so that little of the kernel is dead.
    pub fn assignment(&mut self) -> String {
        let (place, value_type) = self.place();
        let depth = self.pick(&[0, 0, 1, 1, 2]);
        let value = match self.rng.u32(..6) {
            0 => self.expression(value_type, depth + 1),
            1 if !value_type.is_float() => return format!("{place} ^= {};", self.expression(value_type, depth + 1)),
            _ => self.combine(&place, value_type, depth),
        };
        format!("{place} = {value};")
    }

    /// Moves values with no arithmetic between, which tempts a compiler to give two of them one register.
    pub fn movement(&mut self) -> String {
        let is_variable = |name: &Name| name.storage == Storage::Variable;
        let Name { text: a, value_type, .. } = self.name(is_variable).expect("every kernel has an output");
        let other = self.name(|name| is_variable(name) && name.text != a && name.value_type == value_type);
        let width = value_type.width;
        let lanes = if width > 1 { self.distinct_lanes(width, width) } else { String::new() };
        match (other.map(|name| name.text), self.rng.u32(..5)) {
            (Some(b), 0) => format!("{{ {value_type} old = {a}; {a} = {b}{lanes}; {b} = old; }}"),
            (Some(b), 1) => format!("if ({}) {{ {value_type} old = {a}; {a} = {b}; {b} = old; }}", self.condition(0)),
            (Some(b), 2 | 3) => {
                format!("{a} = {} ? {b} : {b}{lanes}; {b} = {};", self.condition(0), self.load(value_type))
            }
            (_, 0 | 1) if width > 1 => format!("{a} = {a}{lanes};"),
            (_, 0..3) => {
                let counter = self.counters[self.rng.usize(..self.counters.len())].text.clone();
                format!("{a} = {};", self.convert(counter, Type::INT, value_type))
            }
            _ => format!("if ({}) {a} = {};", self.condition(0), self.load(value_type)),
        }
    }

    /// Adds a value to some variable, so that it is not dead.
    pub fn absorption(&mut self, value: &str, value_type: Type) -> String {
        let name = self.name(|name| name.storage == Storage::Variable).expect("every kernel has an output");
        self.absorption_by(&name, value, value_type)
    }

    pub fn absorption_by(&mut self, variable: &Name, value: &str, value_type: Type) -> String {
        let (text, value) = (&variable.text, self.convert(value.to_owned(), value_type, variable.value_type));
        if variable.value_type.is_float() {
            format!("{text} = {};", self.tame(&format!("{text} + {value}")))
        } else {
            format!("{text} ^= {value};")
        }
    }

    pub fn body(&mut self, depth: u32) -> Vec<String> {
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

/// A kernel's body from lines that have no indentation of their own.
pub fn indented(lines: &[String]) -> String {
    let (mut text, mut depth) = (String::new(), 1);
    for line in lines {
        depth -= usize::from(line.starts_with('}'));
        text += &format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
    }
    text
}
