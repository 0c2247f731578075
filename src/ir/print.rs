//! The text form of a graph, for logs and for the verifier's messages.

use std::fmt::{self, Display, Formatter};

use super::{Graph, Item, LoopId, Op, Schedule, Type, Value};

struct Listing<'a> {
    graph: &'a Graph,
    schedule: Schedule,
}

impl Graph {
    /// Everything that `roots` need.
    pub fn listing(&self, roots: &[Value]) -> impl Display {
        Listing { graph: self, schedule: Schedule::new(self, roots.iter().copied()) }
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.block(f, None, "")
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

    fn remark(&self, value: Value) -> String {
        format!("  ; {} {}", self.graph.range(value), self.graph.name(value).map_or("", |name| name))
    }

    fn block(&self, f: &mut Formatter, scope: Option<LoopId>, indent: &str) -> fmt::Result {
        for &item in self.schedule.items(scope) {
            match item {
                Item::Value(value) => self.node(f, value, indent)?,
                Item::Loop(id) => self.repeat(f, id, indent)?,
            }
        }
        Ok(())
    }

    fn node(&self, f: &mut Formatter, value: Value, indent: &str) -> fmt::Result {
        let node = self.graph[value];
        let op = match node.op {
            Op::Const(..) => return Ok(()),
            Op::Unary(op) => format!("{op:?}"),
            Op::Binary(op) => format!("{op:?}"),
            op => format!("{op:?}"),
        };
        let operands: Vec<String> = node.operands().iter().map(|&operand| self.operand(operand)).collect();
        writeln!(f, "{indent}{} = {op} {}{}", self.operand(value), operands.join(" "), self.remark(value))
    }

    fn repeat(&self, f: &mut Formatter, id: LoopId, indent: &str) -> fmt::Result {
        let repeated = &self.graph[id];
        writeln!(f, "{indent}if {} do {:?} {{", self.operand(repeated.enter), repeated.trips)?;
        for &(slot, result) in self.schedule.slots(id) {
            let variable = repeated.variables[slot];
            let [init, carried, next] = [variable.init, variable.carried, variable.next].map(|v| self.operand(v));
            let result = result.map_or("_".into(), |result| self.operand(result));
            writeln!(
                f,
                "{indent}  {carried} = {init}, then {next}, finally {result}{}",
                self.remark(variable.carried)
            )?;
        }
        self.block(f, Some(id), &format!("{indent}  "))?;
        writeln!(f, "{indent}}} while {}", self.operand(repeated.again))
    }
}
