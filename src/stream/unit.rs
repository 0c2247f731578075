//! The declarations and parameters of a generated program, gathered as its code asks for them.

use std::rc::Rc;

use super::element::Type;
use super::function::{Code, Origin};
use super::names::Names;
use crate::RawBuffer;

/// The names by which an expression knows the first elements of an item.
const ELEMENT_NAMES: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Default)]
pub struct Unit {
    /// Types and users' functions.
    pub declarations: String,
    pub headers: Vec<(String, String)>,
    pub parameters: Vec<Parameter>,
    types: Vec<Type>,
    functions: Vec<(Rc<Code>, Signature)>,
}

pub struct Parameter {
    pub ty: String,
    pub name: String,
    pub passed: Passed,
}

pub enum Passed {
    /// A length, stride or offset. Plans are specialised on it.
    Size(usize),
    /// A part of a user's value. Plans are never specialised on it.
    Word([u8; 4]),
    Buffer(RawBuffer),
}

#[derive(PartialEq, Eq)]
pub struct Signature {
    pub result: &'static str,
    pub elements: Vec<&'static str>,
    /// The type and name of each.
    pub operands: Vec<(String, Rc<str>)>,
}

impl Signature {
    fn declaring(&self, name: &str) -> String {
        let element = |(at, ty)| match ELEMENT_NAMES.get(at) {
            Some(name) => format!("{ty} {name}"),
            None => format!("{ty} x{at}"),
        };
        let operands = self.operands.iter().map(|(ty, name)| format!("{ty} {name}"));
        let parameters: Vec<_> = self.elements.iter().enumerate().map(element).chain(operands).collect();
        format!("{} {name}({})", self.result, parameters.join(", "))
    }
}

impl Unit {
    /// Adds a parameter to the kernel, and returns its name.
    pub fn parameter(&mut self, ty: impl Into<String>, passed: Passed) -> String {
        let name = format!("p{}", self.parameters.len());
        self.parameters.push(Parameter { ty: ty.into(), name: name.clone(), passed });
        name
    }

    pub fn size(&mut self, size: usize) -> String {
        self.parameter("int", Passed::Size(size))
    }

    /// Declares a type if need be, and returns its name.
    pub fn type_name(&mut self, ty: Type) -> &'static str {
        let Type { name, definition, size } = ty;
        if !self.types.contains(&ty) {
            if !definition.is_empty() && self.types.iter().all(|known| known.definition != definition) {
                let include = self.include(format!("<definition of {name}>"), definition.into());
                self.declarations += &include;
            }
            let number = self.types.len();
            self.declarations += &format!(
                "typedef char size_{number}[sizeof({name}) == {size} ? 1 : -1]; // In Rust it has {size} bytes.\n"
            );
            self.types.push(ty);
        }
        name
    }

    /// Declares a user's function, and returns its name.
    pub fn function(&mut self, code: &Rc<Code>, signature: Signature) -> String {
        let known = self.functions.iter().position(|known| known.0 == *code && known.1 == signature);
        let number = known.unwrap_or(self.functions.len());
        let name = private(code.entry.as_deref().unwrap_or("expression"), number);
        if known.is_none() {
            let declaration = self.declare(code, &signature.declaring(&name), number);
            self.declarations += &declaration;
            self.functions.push((Rc::clone(code), signature));
        }
        name
    }

    /// The prototype comes first, so that a function of other types is an error at its own line.
    fn declare(&mut self, Code { text, entry, origin }: &Code, prototype: &str, number: usize) -> String {
        let file = match origin {
            Origin::File(path) => path.clone(),
            Origin::Caller(caller) => format!("<function at {}:{}>", caller.file(), caller.line()),
        };
        let Some(entry) = entry else {
            return format!("{prototype} {{ return\n{};}}\n", self.include(file, format!("{text};")));
        };
        // A brace that is left open would otherwise be reported in whatever code comes next.
        let text = format!("{text}\nvoid end_of_source(void) {{}} // Every bracket must be closed before this line.");
        let Names { macros, mut symbols } = Names::of(&text);
        symbols.insert("end_of_source", true);
        if symbols.get(entry.as_str()) != Some(&true) {
            return format!("#error {file:?} has no function `{}`\n", entry.escape_debug());
        }
        let mut declaration = format!("{prototype};\n");
        for (name, &is_function) in &symbols {
            // Where it is not called, a function's name may be a member's.
            let (takes, gives) = if is_function { ("(...)", "(__VA_ARGS__)") } else { ("", "") };
            declaration += &format!("#define {name}{takes} {}{gives}\n", private(name, number));
        }
        declaration += &self.include(file, text.clone());
        declaration.extend(macros.iter().chain(symbols.keys()).map(|name| format!("#undef {name}\n")));
        declaration
    }

    /// Adds a header under a name that is free, and returns the line that includes it.
    fn include(&mut self, name: String, text: String) -> String {
        let mut name = name.replace(['"', '\\', '\n'], "/");
        if self.headers.iter().any(|known| known.0 == name && known.1 != text) {
            name += &format!(" ({})", self.headers.len());
        }
        let line = format!("#include \"{name}\"\n");
        self.headers.push((name, text));
        line
    }
}

/// What a name in a user's text is called in the whole program.
fn private(name: &str, function: usize) -> String {
    format!("{name}__{function}")
}
