//! A user's OpenCL C, with the operands that it takes beside a stream's items.

use std::fmt;
use std::panic::Location;
use std::rc::Rc;

use super::column::Column;
use super::element::Type;
use super::{Element, Stream, Value};
use crate::{RawBuffer, Result};

/// OpenCL C for an operator to call. A `&str` converts to an [expression](Function::expression).
#[derive(Clone)]
pub struct Function {
    code: Rc<Code>,
    operands: Vec<(Rc<str>, Operand)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    pub text: String,
    /// The function to call, unless the text is an expression.
    pub entry: Option<String>,
    pub origin: Origin,
}

/// What messages call the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    File(String),
    Caller(&'static Location<'static>),
}

impl Function {
    /// An expression in `x`, or in `x` and `y` for pairs and for an operator's two sides. Longer items go on with `z`,
    /// `w`, `x4` and `x5`. Its value is converted to the result's type as by C's `return`.
    #[track_caller]
    pub fn expression(text: impl Into<String>) -> Function {
        Function::of(text.into(), None)
    }

    /// The function `name` of a source text, which may have helpers, types, constants and macros of its own.
    ///
    /// Its parameters must have exactly the types of the item's elements and then of the operands.
    #[track_caller]
    pub fn named(name: impl Into<String>, source: impl Into<String>) -> Function {
        Function::of(source.into(), Some(name.into()))
    }

    #[track_caller]
    fn of(text: String, entry: Option<String>) -> Function {
        Function { code: Rc::new(Code { text, entry, origin: Origin::Caller(Location::caller()) }), operands: vec![] }
    }

    /// Names the file that the text came from, for messages. They otherwise name the Rust line that made the function.
    pub fn in_file(mut self, path: impl Into<String>) -> Function {
        Rc::make_mut(&mut self.code).origin = Origin::File(path.into());
        self
    }

    /// Adds an operand. An expression sees it by this name, and a named function takes it as its next parameter.
    ///
    /// It is an argument of the kernel, so a new value compiles nothing.
    pub fn with(mut self, name: &str, operand: impl Into<Operand>) -> Function {
        self.operands.push((name.into(), operand.into()));
        self
    }
}

impl From<&str> for Function {
    #[track_caller]
    fn from(expression: &str) -> Function {
        Function::expression(expression)
    }
}

impl From<&Function> for Function {
    fn from(function: &Function) -> Function {
        function.clone()
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Function").field(self.code.entry.as_ref().unwrap_or(&self.code.text)).finish()
    }
}

/// What [`Function::with`] takes.
///
/// An [`Element`] or a `&`[`Value`] arrives as a `T`. A `&`[`Stream`] arrives as a `global const T *`, to read anywhere.
#[derive(Clone)]
pub struct Operand {
    ty: Type,
    content: Content<Column>,
}

/// `Data` is a column until the function is given to an operator, and then that column's buffer.
#[derive(Clone)]
pub enum Content<Data> {
    Bytes(Rc<[u8]>),
    First(Data),
    Pointer(Data),
}

impl<T: Element> From<T> for Operand {
    fn from(value: T) -> Operand {
        Operand { ty: Type::of::<T>(), content: Content::Bytes(bytemuck::bytes_of(&value).into()) }
    }
}

impl<T: Element> From<&Value<T>> for Operand {
    fn from(value: &Value<T>) -> Operand {
        Operand { ty: Type::of::<T>(), content: Content::First(value.as_stream().column().clone()) }
    }
}

impl<T: Element> From<&Stream<T>> for Operand {
    fn from(stream: &Stream<T>) -> Operand {
        Operand { ty: Type::of::<T>(), content: Content::Pointer(stream.column().clone()) }
    }
}

impl fmt::Debug for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Operand").field(&self.ty.name).finish()
    }
}

/// A function as an operator holds it: its result's type is known, and its operands are ready to pass.
pub struct Call {
    pub code: Rc<Code>,
    pub result: &'static str,
    pub operands: Vec<(Rc<str>, Type, Content<RawBuffer>)>,
}

impl Call {
    pub fn new(Function { code, operands }: Function, result: &'static str) -> Result<Call> {
        let ready = |(name, Operand { ty, content })| {
            let content = match content {
                Content::Bytes(bytes) => Content::Bytes(bytes),
                Content::First(column) => Content::First(column.buffer()?),
                Content::Pointer(column) => Content::Pointer(column.buffer()?),
            };
            Ok((name, ty, content))
        };
        Ok(Call { code, result, operands: operands.into_iter().map(ready).collect::<Result<_>>()? })
    }
}
