//! Reads the pieces that directives are made of: names, arithmetic, types and data.

use std::iter::repeat_n;

use super::Result;
use super::data::Data;
use super::types::{Number, Type};

pub type Variables = Vec<(String, Number)>;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a str,
    variables: &'a [(String, Number)],
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, variables: &'a [(String, Number)]) -> Self {
        Cursor { rest: text.trim(), variables }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        Err(format!("expected {what} before `{}`", self.rest).into())
    }

    /// The next name, number or punctuation mark; empty at the end.
    pub fn peek(&self) -> &'a str {
        let is_decimal = self.rest.starts_with(|c: char| c.is_ascii_digit()) && !self.rest.starts_with("0x");
        let continues = |at: usize, c: char| match c {
            '+' | '-' => is_decimal && self.rest[..at].ends_with('e'),
            _ => c.is_ascii_alphanumeric() || c == '_' || c == '.',
        };
        match self.rest.char_indices().find(|&(at, c)| !continues(at, c)) {
            Some((0, mark)) => &self.rest[..mark.len_utf8()],
            Some((end, _)) => &self.rest[..end],
            None => self.rest,
        }
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.take() == token
    }

    pub fn require(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    /// list = (item ("," item)*)? close
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.require(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// number = product (("+" | "-") product)*
    pub fn number(&mut self) -> Result<Number> {
        let mut value = self.product()?;
        while matches!(self.peek(), "+" | "-") {
            value = apply(self.take(), value, self.product()?);
        }
        Ok(value)
    }

    /// product = factor (("*" | "/") factor)*
    fn product(&mut self) -> Result<Number> {
        let mut value = self.factor()?;
        while matches!(self.peek(), "*" | "/") {
            value = apply(self.take(), value, self.factor()?);
        }
        Ok(value)
    }

    /// factor = "-" factor | "(" number ")" | "bits" factor | variable | literal
    pub fn factor(&mut self) -> Result<Number> {
        let start = *self;
        match self.take() {
            "-" => Ok(apply("*", Number::Integer(-1), self.factor()?)),
            "(" => {
                let value = self.number()?;
                self.require(")").map(|()| value)
            }
            "bits" => Ok(Number::Bits(self.factor()?.to_i128() as u64)),
            token => {
                let variable = self.variables.iter().find(|(name, _)| name == token).map(|&(_, value)| value);
                variable.or_else(|| literal(token)).map_or_else(|| start.expected("a number"), Ok)
            }
        }
    }

    /// extents = "[" (number ("," number)*)? "]"
    pub fn extents(&mut self) -> Result<Vec<usize>> {
        self.require("[")?;
        self.list("]", |cursor| Ok(cursor.number()?.to_i128().try_into()?))
    }

    /// type = name | "{" member ("," member)* "}"
    /// member = type extents?
    pub fn type_name(&mut self) -> Result<Type> {
        if !self.eat("{") {
            return Type::named(self.peek()).map_or(self.expected("a type"), |named| {
                self.take();
                Ok(named)
            });
        }
        let members = self.list("}", |cursor| {
            let element = cursor.type_name()?;
            let length = if cursor.peek() == "[" { cursor.extents()?.iter().product() } else { 1 };
            Ok(Type::structure(repeat_n(element, length)))
        })?;
        Ok(Type::structure(members))
    }

    /// data = ("=" ("uniform" "(" number "," number ")" | "random" | "index" | number ("," number)*))?
    pub fn data(&mut self) -> Result<Data> {
        Ok(if !self.eat("=") {
            Data::Unwritten
        } else if self.eat("random") {
            Data::Random
        } else if self.eat("index") {
            Data::Index
        } else if self.eat("uniform") {
            self.require("(")?;
            let [low, high] = self.list(")", Self::number)?[..] else { return self.expected("two bounds") };
            Data::Uniform(low, high)
        } else if self.rest.is_empty() {
            return self.expected("data");
        } else {
            Data::List(self.list("", Self::number)?)
        })
    }

    /// variables = (name "=" factor)*
    pub fn variables(&mut self) -> Result<Variables> {
        let mut variables = Vec::new();
        while !self.rest.is_empty() {
            let name = self.take().to_owned();
            self.require("=")?;
            variables.push((name, self.factor()?));
        }
        Ok(variables)
    }
}

fn literal(token: &str) -> Option<Number> {
    if let Some(digits) = token.strip_prefix("0x") {
        return i128::from_str_radix(digits, 16).ok().map(Number::Integer);
    }
    let float = || token.parse().or_else(|_| token.trim_end_matches('f').parse()).map(Number::Float).ok();
    token.parse().map(Number::Integer).ok().or_else(float)
}

fn apply(operator: &str, left: Number, right: Number) -> Number {
    use std::ops::{Add, Div, Mul, Sub};

    fn arithmetic<T>(operator: &str, left: T, right: T) -> T
    where
        T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>,
    {
        match operator {
            "+" => left + right,
            "-" => left - right,
            "*" => left * right,
            _ => left / right,
        }
    }

    match (left, right) {
        (Number::Integer(left), Number::Integer(right)) => Number::Integer(arithmetic(operator, left, right)),
        _ => Number::Float(arithmetic(operator, left.to_f64(), right.to_f64())),
    }
}
