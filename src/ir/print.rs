//! The text form of a graph, for `fragcl emit --ir` and for the verifier's messages.

use std::fmt::{self, Display, Formatter};

use super::{Graph, Input, Item, LoopId, Op, Range, Schedule, Storage, Type, Value};

/// Gives the name of a parameter, table or buffer.
pub type Names<'a> = &'a dyn Fn(Storage) -> String;

/// Remarks start in this column.
const REMARKS: usize = 48;

struct Listing<'a> {
    graph: &'a Graph,
    schedule: Schedule,
    roots: &'a [Value],
    names: Names<'a>,
}

impl Graph {
    /// Everything that `roots` need, and then the roots. Constants are written where they are used.
    pub fn listing<'a>(&'a self, roots: &'a [Value], names: Names<'a>) -> impl Display {
        Listing { graph: self, schedule: Schedule::new(self, roots.iter().copied()), roots, names }
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.block(f, None, "")?;
        writeln!(f, "yield {}", self.operands(self.roots))
    }
}

impl Listing<'_> {
    fn operand(&self, value: Value) -> String {
        match self.graph[value].op {
            Op::Const(Type::Bool, bits) => (bits != 0).to_string(),
            Op::Const(Type::F32, bits) => format!("{:?}", f32::from_bits(bits as u32)),
            Op::Const(ty, bits) => ty.sign_extend(bits).to_string(),
            _ => format!("v{}", value.index()),
        }
    }

    fn operands(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(" ")
    }

    /// Writes a line that defines a value, with its name in the source and its range, if it has those.
    fn definition(&self, f: &mut Formatter, value: Value, line: &str) -> fmt::Result {
        let (ty, range) = (self.graph.ty(value), self.graph.range(value));
        let mut remarks = Vec::from_iter(self.graph.name(value).map(ToString::to_string));
        if matches!(ty, Type::I32 | Type::I64 | Type::F32) && !range.includes(Range::full(ty), ty) {
            remarks.push(range.to_string());
        }
        match remarks.is_empty() {
            true => writeln!(f, "{line}"),
            false => writeln!(f, "{line:REMARKS$} ; {}", remarks.join(" ")),
        }
    }

    fn block(&self, f: &mut Formatter, scope: Option<LoopId>, indent: &str) -> fmt::Result {
        for &item in self.schedule.items(scope) {
            match item {
                Item::Value(value) if self.graph.as_const(value).is_some() => {}
                Item::Value(value) => {
                    let line = format!("{indent}{} = {}", self.operand(value), self.operation(value));
                    self.definition(f, value, &line)?;
                }
                Item::Loop(id) => self.write_loop(f, id, indent)?,
            }
        }
        Ok(())
    }

    fn operation(&self, value: Value) -> String {
        let node = self.graph[value];
        let [a, b, c, _] = node.args.map(|operand| self.operand(operand));
        let operands = self.operands(node.operands());
        let guard = |guard: Value| match self.graph.as_bool(guard) {
            Some(true) => String::new(),
            _ => format!(" if {}", self.operand(guard)),
        };
        match node.op {
            Op::Input(input) => self.input(input),
            Op::Unary(op) => format!("{op:?} {operands}"),
            Op::Binary(op) => format!("{op:?} {operands}"),
            Op::Load { storage, width } => {
                format!("load{} {}[{b}] in {a}{}", 8 * width.bytes(), (self.names)(storage), guard(node.args[2]))
            }
            Op::Store { storage, width, .. } => {
                format!("store{} {}[{b}] = {c} in {a}{}", 8 * width.bytes(), (self.names)(storage), guard(node.args[3]))
            }
            Op::Atomic { param, change } => {
                format!(
                    "atomic {change:?} {}[{b}], {c} in {a}{}",
                    (self.names)(Storage::Param(param)),
                    guard(node.args[3])
                )
            }
            Op::Barrier { .. } => format!("barrier in {a}{}", guard(node.args[1])),
            Op::Read { storage, width, wraps } => {
                let wraps = if wraps { " wrapping" } else { "" };
                format!("read{} {}[row {a}, byte {b}]{wraps}", 8 * width.bytes(), (self.names)(storage))
            }
            Op::Within { limit } => format!("{a} within 0..={limit}"),
            Op::Fetch { surface } => format!("fetch texture{surface}[{a}, {b}]"),
            Op::Channel { index, kind } => format!("{a}.{} as {kind:?}", ["r", "g", "b", "a"][usize::from(index)]),
            op => format!("{op:?} {operands}"),
        }
    }

    fn input(&self, input: Input) -> String {
        match input {
            Input::WorkItem(query, dimension) => format!("{query:?}({dimension})"),
            Input::Memory(_) => "memory".into(),
            Input::Argument { param, offset, width } => {
                format!("argument{} {}[{offset}]", 8 * width.bytes(), (self.names)(Storage::Param(param)))
            }
            Input::Contents { buffer, offset, width } => {
                format!("contents{} {}[{offset}]", 8 * width.bytes(), (self.names)(Storage::Buffer(buffer)))
            }
            Input::Varying { index, axis } => format!("Varying({index}).{}", ["x", "y"][usize::from(axis)]),
            Input::Uniform(slot, _) => format!("Uniform({slot})"),
            Input::Hidden(bits, Type::F32) => format!("Hidden({:?})", f32::from_bits(bits)),
            Input::Hidden(bits, _) => format!("Hidden({})", bits as i32),
            Input::WorkDim | Input::Axis(_) | Input::Element(_) | Input::Fragment(_) => format!("{input:?}"),
        }
    }

    fn write_loop(&self, f: &mut Formatter, id: LoopId, indent: &str) -> fmt::Result {
        let repeated = &self.graph[id];
        writeln!(f, "{indent}if {} do {:?} {{", self.operand(repeated.enter), repeated.trips)?;
        for &(slot, result) in self.schedule.slots(id) {
            let variable = repeated.variables[slot];
            let [init, carried, next] = [variable.init, variable.carried, variable.next].map(|v| self.operand(v));
            let finally = result.map_or(String::new(), |result| format!(", finally {}", self.operand(result)));
            self.definition(f, variable.carried, &format!("{indent}  {carried} = {init}, then {next}{finally}"))?;
        }
        self.block(f, Some(id), &format!("{indent}  "))?;
        writeln!(f, "{indent}}} while {}", self.operand(repeated.again))
    }
}
