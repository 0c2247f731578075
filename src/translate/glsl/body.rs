//! Prints the statements of `main`. A value gets a variable if the user named it or if it is used twice.

use rustc_hash::FxHashMap;

use super::conditions::Tests;
use super::expression::{Expression, expression, needs_plain_operands, type_name};
use super::identifier;
use crate::ir::{Binary, ChannelKind, Graph, Input, Item, LoopId, Op, Type, Value};
use crate::plan::Computation;
use crate::profile::{Dialect, Loops, Profile};
use crate::translate::lower::Lowered;

/// Longer expressions are hard to read, and very long ones overflow a driver's stack.
const MAX_INLINE: usize = 72;

pub fn print(lowered: &Lowered, profile: &Profile) -> String {
    let Computation { graph, roots, schedule } = &lowered.shader;
    let mut inlinable: Vec<bool> = schedule.use_counts(graph, roots).into_iter().map(|uses| uses == 1).collect();
    for user in schedule.values(graph) {
        for (index, &used) in graph[user].operands().iter().enumerate() {
            // What stands in an arm or after `&&` becomes a real branch, which costs more than it saves.
            let is_conditional =
                index > 0 && matches!(graph[user].op, Op::Select | Op::Binary(Binary::And | Binary::Or));
            let is_conditional = is_conditional && (graph[user].op == Op::Select || graph.ty(user) == Type::Bool);
            inlinable[used.index()] &=
                graph.scope(used) == graph.scope(user) && !is_conditional && !needs_plain_operands(graph, user);
        }
        if let Op::Carried(id, slot) = graph[user].op {
            [graph[id].variables[slot as usize].next, graph[id].again]
                .iter()
                .for_each(|used| inlinable[used.index()] = false);
        }
    }
    let mut body = Body {
        lowered,
        graph,
        profile,
        inlinable,
        tests: Tests::find(&lowered.shader),
        printed: vec![Expression::default(); graph.len()],
        bytes: FxHashMap::default(),
        counts: FxHashMap::default(),
        text: String::new(),
        depth: 1,
    };
    let target = |index: usize| match profile.dialect {
        Dialect::Es100 if roots.len() == 4 => "gl_FragColor".into(),
        Dialect::Es100 => format!("gl_FragData[{index}]"),
        Dialect::Es300 => format!("output{index}"),
    };
    let texel = type_name(Type::Texel, profile.dialect);
    body.tests.preamble(&target(0), texel).iter().for_each(|line| body.line(line));
    body.block(None);
    for (index, channels) in roots.chunks(4).enumerate() {
        let channels: Vec<String> = channels.iter().map(|&channel| body.text_of(channel)).collect();
        body.line(&format!("{} = {texel}({});", target(index), channels.join(", ")));
    }
    body.text
}

struct Body<'a> {
    lowered: &'a Lowered,
    graph: &'a Graph,
    profile: &'a Profile,
    inlinable: Vec<bool>,
    tests: Tests,
    /// How to refer to each value.
    printed: Vec<Expression>,
    /// For a texel, the variable that has its channels as whole numbers.
    bytes: FxHashMap<Value, Expression>,
    /// How many variables each name has had.
    counts: FxHashMap<String, u32>,
    text: String,
    depth: usize,
}

impl Body<'_> {
    fn line(&mut self, line: &str) {
        self.text.extend(["    ".repeat(self.depth).as_str(), line, "\n"]);
    }

    fn text_of(&self, value: Value) -> String {
        self.printed[value.index()].text.clone()
    }

    fn declare(&mut self, ty: Type, name: Option<&str>, init: &str) -> Expression {
        let stem = name.map_or("t".into(), |name| identifier(name, ""));
        let count = self.counts.entry(stem.clone()).and_modify(|count| *count += 1).or_default();
        let variable = format!("{stem}{count}");
        self.line(&format!("{} {variable} = {init};", type_name(ty, self.profile.dialect)));
        Expression::atom(variable)
    }

    fn name_of(&self, value: Value) -> Option<String> {
        self.graph.name(value).map(|name| name.to_string())
    }

    fn block(&mut self, scope: Option<LoopId>) {
        for &item in self.lowered.shader.schedule.items(scope) {
            match item {
                Item::Value(value) => self.printed[value.index()] = self.node(value),
                Item::Loop(id) => self.repeat(id),
            }
        }
    }

    fn node(&mut self, value: Value) -> Expression {
        let (node, name) = (self.graph[value], self.name_of(value));
        let mut operands: Vec<Expression> =
            node.operands().iter().map(|operand| self.printed[operand.index()].clone()).collect();
        match node.op {
            Op::Fetch { surface } => return self.fetch(surface, node.args, &operands),
            Op::Channel { kind: ChannelKind::Whole, .. } => operands[0] = self.bytes_of(node.args[0]),
            _ => {}
        }
        let printed = expression(self.graph, value, &operands, self.profile.dialect);
        if let Some(place) = self.tests.place(value) {
            self.line(&format!("{place} = {};", printed.text));
            return Expression::atom(place);
        }
        let is_plain = match node.op {
            Op::Const(..) | Op::Input(Input::Varying { .. }) => true,
            Op::Channel { .. } => name.is_none(),
            Op::Input(_) => name.is_none() && self.profile.dialect == Dialect::Es100,
            _ => name.is_none() && self.inlinable[value.index()] && visible_length(&printed.text) <= MAX_INLINE,
        };
        if is_plain { printed } else { self.declare(self.graph.ty(value), name.as_deref(), &printed.text) }
    }

    fn fetch(&mut self, surface: u32, [x, y, ..]: [Value; 4], coordinates: &[Expression]) -> Expression {
        let at = match (self.graph[x].op, self.graph[y].op) {
            (Op::Input(Input::Varying { index, axis: 0 }), Op::Input(Input::Varying { index: other, axis: 1 }))
                if index == other =>
            {
                format!("at{index}")
            }
            _ => format!("vec2({}, {})", coordinates[0].text, coordinates[1].text),
        };
        let function = if self.profile.dialect == Dialect::Es100 { "texture2D" } else { "texture" };
        let sampler = &self.lowered.samplers[surface as usize].name;
        self.declare(Type::Texel, Some("texel"), &format!("{function}({sampler}, {at})"))
    }

    fn bytes_of(&mut self, texel: Value) -> Expression {
        if !self.bytes.contains_key(&texel) {
            let bytes =
                self.declare(Type::Texel, Some("bytes"), &format!("floor({} * 255.0 + 0.5)", self.text_of(texel)));
            self.bytes.insert(texel, bytes);
        }
        self.bytes[&texel].clone()
    }

    fn repeat(&mut self, id: LoopId) {
        let (graph, slots) = (self.graph, self.lowered.shader.schedule.slots(id));
        let variables: Vec<_> = slots.iter().map(|&(slot, _)| graph[id].variables[slot]).collect();
        for (variable, &(_, result)) in variables.iter().zip(slots) {
            let name = self.name_of(variable.carried).or_else(|| self.name_of(result?));
            let declared = self.declare(graph.ty(variable.init), name.as_deref(), &self.text_of(variable.init));
            result
                .into_iter()
                .chain([variable.carried])
                .for_each(|value| self.printed[value.index()] = declared.clone());
        }
        let guard = if graph.as_bool(graph[id].enter) == Some(true) {
            String::new()
        } else {
            format!("if ({}) ", self.text_of(graph[id].enter))
        };
        let head = match graph[id].trips.most().filter(|_| self.profile.loops == Loops::Counted) {
            Some(trips) => format!("for (int trip{0} = 0; trip{0} < {trips}; trip{0}++)", self.depth),
            None => "for (;;)".into(),
        };
        self.line(&format!("{guard}{head} {{"));
        self.depth += 1;
        self.block(Some(id));

        // The variables change all at once, so one that another takes its value from is copied first.
        let mut steady = |value: Value| match graph[value].op {
            Op::Carried(own, _) if own == id => self.declare(graph.ty(value), None, &self.text_of(value)),
            _ => self.printed[value.index()].clone(),
        };
        let (next, again): (Vec<Expression>, _) =
            (variables.iter().map(|variable| steady(variable.next)).collect(), steady(graph[id].again));
        for (variable, next) in variables.iter().zip(next) {
            self.line(&format!("{} = {};", self.text_of(variable.carried), next.text));
        }
        self.line(&format!("if ({}) break;", again.prefix("!").text));
        self.depth -= 1;
        self.line("}");
    }
}

/// A length that does not depend on the literals, so that they do not change a shader's form.
fn visible_length(text: &str) -> usize {
    text.chars().filter(|c| !c.is_ascii_digit()).count()
}
