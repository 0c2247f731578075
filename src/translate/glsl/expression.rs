//! The GLSL for each operation.

use super::literals::hole;
use crate::ir::{Binary, ChannelKind, Graph, Input, Op, Type, Unary, Value};
use crate::profile::Dialect;

/// Text, with how tightly it binds.
#[derive(Clone, Debug, Default)]
pub struct Expression {
    pub text: String,
    level: u8,
}

const ATOM: u8 = 12;
const PREFIX: u8 = 11;

impl Expression {
    pub fn atom(text: String) -> Expression {
        Expression { text, level: ATOM }
    }

    fn at_least(&self, level: u8) -> String {
        if self.level >= level { self.text.clone() } else { format!("({})", self.text) }
    }

    fn call(function: &str, arguments: &[&Expression]) -> Expression {
        let arguments: Vec<&str> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        Expression::atom(format!("{function}({})", arguments.join(", ")))
    }

    fn infix(&self, operator: &str, right: &Expression) -> Expression {
        let level = match operator {
            "*" | "/" | "%" => 10,
            "+" | "-" => 9,
            "<" | "<=" | "==" | "!=" => 7,
            "&&" => 3,
            "||" => 2,
            // Few know where shifts and bit operations bind, so they get parentheses on both sides.
            _ => {
                return Expression {
                    text: format!("{} {operator} {}", self.at_least(PREFIX), right.at_least(PREFIX)),
                    level: 4,
                };
            }
        };
        let left = if level == 7 { level + 1 } else { level };
        Expression { text: format!("{} {operator} {}", self.at_least(left), right.at_least(level + 1)), level }
    }

    pub fn prefix(&self, operator: &str) -> Expression {
        Expression { text: format!("{operator}{}", self.at_least(ATOM)), level: PREFIX }
    }

    fn choose(&self, a: &Expression, b: &Expression) -> Expression {
        Expression { text: format!("{} ? {} : {}", self.at_least(2), a.at_least(2), b.at_least(2)), level: 1 }
    }
}

pub fn type_name(ty: Type, dialect: Dialect) -> &'static str {
    match (ty, dialect) {
        (Type::Bool, _) => "bool",
        (Type::F32, _) => "float",
        (Type::Texel, Dialect::Es100) => "vec4",
        (Type::Texel, Dialect::Es300) => "uvec4",
        _ => "int",
    }
}

pub fn component(index: u32) -> char {
    ['x', 'y', 'z', 'w'][index as usize % 4]
}

pub fn uniform(slot: u32, ty: Type, dialect: Dialect) -> String {
    let word = format!("u[{}].{}", slot / 4, component(slot));
    match (dialect, ty) {
        (Dialect::Es100, _) => word,
        (Dialect::Es300, Type::F32) => format!("uintBitsToFloat({word})"),
        (Dialect::Es300, _) => format!("int({word})"),
    }
}

/// Whether `expression` writes a node's operands more than once, or where they would be computed conditionally.
pub fn needs_plain_operands(graph: &Graph, value: Value) -> bool {
    match graph[value].op {
        Op::Binary(Binary::FMin | Binary::FMax) => !is_ordered(graph, value),
        _ => false,
    }
}

/// `min` and `max` may return either operand if one is NaN.
fn is_ordered(graph: &Graph, value: Value) -> bool {
    graph[value].operands().iter().all(|&operand| !graph.range(operand).float().nan)
}

/// A node over the expressions of its operands. Fetches and channels, which need names, are the body's to print.
pub fn expression(graph: &Graph, value: Value, operands: &[Expression], dialect: Dialect) -> Expression {
    let node = graph[value];
    match (node.op, operands) {
        (Op::Const(Type::Bool, bits), _) => Expression::atom((bits != 0).to_string()),
        (Op::Const(ty, bits), _) => Expression { text: hole(ty, bits), level: PREFIX },
        (Op::Input(Input::Uniform(slot, ty)), _) => Expression::atom(uniform(slot, ty, dialect)),
        (Op::Input(Input::Varying { index, axis }), _) => {
            Expression::atom(format!("at{index}.{}", component(axis.into())))
        }
        (Op::Channel { index, kind }, [texel]) => {
            let channel = Expression::atom(format!("{}.{}", texel.text, component(index.into())));
            if kind == ChannelKind::Word { Expression::call("int", &[&channel]) } else { channel }
        }
        (Op::Unary(op), [a]) => unary(op, a),
        (Op::Binary(op), [a, b]) => binary(graph, value, op, a, b),
        (Op::Select, [condition, ..]) if is_truth(graph, value) => {
            Expression::call(type_name(graph.ty(value), dialect), &[condition])
        }
        (Op::Select, [condition, a, b]) => condition.choose(a, b),
        _ => operands.first().cloned().unwrap_or_default(),
    }
}

/// Whether a select is between 1 and 0, which needs no `?:`.
pub fn is_truth(graph: &Graph, select: Value) -> bool {
    let [_, one, zero, _] = graph[select].args;
    let unit = if graph.ty(select) == Type::F32 { 1f32.to_bits().into() } else { 1 };
    graph.as_const(one) == Some(unit) && graph.as_const(zero) == Some(0)
}

fn unsigned(a: &Expression) -> Expression {
    Expression::call("uint", &[a])
}

fn unary(op: Unary, a: &Expression) -> Expression {
    let function = match op {
        Unary::Not => return a.prefix("!"),
        Unary::FNeg => return a.prefix("-"),
        Unary::UintToFloat => return Expression::call("float", &[&unsigned(a)]),
        Unary::FloatToUint => return Expression::call("int", &[&unsigned(a)]),
        Unary::IntToFloat => "float",
        Unary::ToBits => "floatBitsToInt",
        Unary::FromBits => "intBitsToFloat",
        Unary::FAbs => "abs",
        Unary::Floor => "floor",
        Unary::Trunc => "trunc",
        Unary::Rint => "roundEven",
        Unary::Sqrt => "sqrt",
        Unary::Rsqrt => "inversesqrt",
        Unary::Exp2 => "exp2",
        Unary::Log2 => "log2",
        Unary::Sin => "sin",
        Unary::Cos => "cos",
        _ => "int",
    };
    Expression::call(function, &[a])
}

fn binary(graph: &Graph, value: Value, op: Binary, a: &Expression, b: &Expression) -> Expression {
    let [left, right, ..] = graph[value].args;
    let is_bool = graph.ty(left) == Type::Bool;
    let signed = |result: Expression| Expression::call("int", &[&result]);
    // GLSL leaves a shift by more than the width undefined.
    let count = || if graph.unsigned(right).hi < 32 { b.clone() } else { b.infix("&", &Expression::atom("31".into())) };
    let operator = match op {
        Binary::Add | Binary::FAdd => "+",
        Binary::Sub | Binary::FSub => "-",
        Binary::Mul | Binary::FMul => "*",
        Binary::DivS | Binary::FDiv => "/",
        Binary::And if is_bool => "&&",
        Binary::Or if is_bool => "||",
        Binary::Xor if is_bool => "!=",
        Binary::And => "&",
        Binary::Or => "|",
        Binary::Xor => "^",
        Binary::Eq | Binary::FEq => "==",
        Binary::LtS | Binary::FLt => "<",
        Binary::FLe => "<=",
        Binary::RemS => "%",
        Binary::Shl => return a.infix("<<", &count()),
        Binary::ShrS => return a.infix(">>", &count()),
        Binary::ShrU if graph.signed(left).lo >= 0 => return a.infix(">>", &count()),
        Binary::ShrU => return signed(unsigned(a).infix(">>", &count())),
        Binary::DivU => return signed(unsigned(a).infix("/", &unsigned(b))),
        Binary::RemU => return signed(unsigned(a).infix("%", &unsigned(b))),
        Binary::LtU => return unsigned(a).infix("<", &unsigned(b)),
        Binary::MinU => return signed(Expression::call("min", &[&unsigned(a), &unsigned(b)])),
        Binary::MaxU => return signed(Expression::call("max", &[&unsigned(a), &unsigned(b)])),
        Binary::FMin if !is_ordered(graph, value) => return a.infix("<", b).choose(a, b),
        Binary::FMax if !is_ordered(graph, value) => return b.infix("<", a).choose(a, b),
        Binary::MinS | Binary::FMin => return Expression::call("min", &[a, b]),
        Binary::MaxS | Binary::FMax => return Expression::call("max", &[a, b]),
    };
    a.infix(operator, b)
}
