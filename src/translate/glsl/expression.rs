//! GLSL expressions, with the parentheses that they need, and the names of types.

use crate::ir::Type;
use crate::profile::Dialect;

/// Text, with how tightly it binds.
#[derive(Clone, Debug, PartialEq, Eq)]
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

    /// Text that may begin with a minus sign.
    pub fn number(text: String) -> Expression {
        Expression { text, level: PREFIX }
    }

    pub fn field(&self, name: &str) -> Expression {
        Expression::atom(format!("{}.{name}", self.at_least(ATOM)))
    }

    fn at_least(&self, level: u8) -> String {
        if self.level >= level { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn call(function: &str, arguments: &[&Expression]) -> Expression {
        let arguments: Vec<&str> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        Expression::atom(format!("{function}({})", arguments.join(", ")))
    }

    pub fn infix(&self, operator: &str, right: &Expression) -> Expression {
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

    pub fn choose(&self, a: &Expression, b: &Expression) -> Expression {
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

/// Only floats and `Bool`s are packed.
pub fn vector_name(ty: Type, width: usize) -> String {
    format!("{}vec{width}", if ty == Type::Bool { "b" } else { "" })
}

pub fn component(index: usize) -> char {
    ['x', 'y', 'z', 'w'][index % 4]
}

pub fn uniform(slot: u32, ty: Type, dialect: Dialect) -> String {
    let word = format!("u[{}].{}", slot / 4, component(slot as usize));
    match (dialect, ty) {
        (Dialect::Es100, _) => word,
        (Dialect::Es300, Type::F32) => format!("uintBitsToFloat({word})"),
        (Dialect::Es300, _) => format!("int({word})"),
    }
}
