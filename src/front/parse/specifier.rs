//! The words at the start of a declaration: its base type, qualifiers and storage class.

use super::attribute::Attributes;
use super::scope::Symbol;
use super::{Mode, Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::token::Token;
use crate::front::types::{Qualifiers, Scalar, Space, Type};

/// A type with what a declaration or a typedef adds to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Qualified {
    pub ty: Type,
    pub qualifiers: Qualifiers,
    /// The alignment that a typedef asks for, or 0.
    pub align: u32,
}

impl From<Type> for Qualified {
    fn from(ty: Type) -> Qualified {
        Qualified { ty, qualifiers: Qualifiers::default(), align: 0 }
    }
}

#[derive(Clone, Copy)]
pub struct Specifiers {
    pub base: Qualified,
    pub storage: Option<StorageClass>,
    pub is_kernel: bool,
    pub is_inline: bool,
    /// Whether a variable takes the type of its initialiser.
    pub is_inferred: bool,
    pub attributes: Attributes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StorageClass {
    Typedef,
    Static,
    Extern,
}

#[derive(Clone, Copy)]
enum Keyword {
    /// One of the words that C's integer types are spelt with.
    Integer,
    Void,
    Record,
    Enum,
    Const,
    Space(Space),
    Access {
        writable: bool,
    },
    Storage(StorageClass),
    Kernel,
    Inline,
    Typeof,
    /// `__auto_type`.
    Inferred,
    Alignas,
    /// A qualifier or hint that changes no result.
    Ignored,
}

fn keyword(token: &Token) -> Option<Keyword> {
    Some(match &*token.text {
        "char" | "short" | "int" | "long" | "signed" | "unsigned" | "__signed" | "__signed__" => Keyword::Integer,
        "void" => Keyword::Void,
        "struct" | "union" => Keyword::Record,
        "enum" => Keyword::Enum,
        "const" | "__const" | "__const__" => Keyword::Const,
        "private" | "__private" => Keyword::Space(Space::Private),
        "global" | "__global" => Keyword::Space(Space::Global),
        "constant" | "__constant" => Keyword::Space(Space::Constant),
        "local" | "__local" => Keyword::Space(Space::Local),
        "read_only" | "__read_only" => Keyword::Access { writable: false },
        "write_only" | "__write_only" => Keyword::Access { writable: true },
        "typedef" => Keyword::Storage(StorageClass::Typedef),
        "static" => Keyword::Storage(StorageClass::Static),
        "extern" => Keyword::Storage(StorageClass::Extern),
        "kernel" | "__kernel" => Keyword::Kernel,
        "volatile" | "__volatile" | "__volatile__" | "restrict" | "__restrict" | "__restrict__" => Keyword::Ignored,
        "register" | "_Noreturn" => Keyword::Ignored,
        "inline" | "__inline" | "__inline__" => Keyword::Inline,
        "__typeof" | "__typeof__" => Keyword::Typeof,
        "__auto_type" => Keyword::Inferred,
        "_Alignas" => Keyword::Alignas,
        _ => return None,
    })
}

/// Whether a program may give the token a meaning of its own.
pub fn is_name(token: &Token) -> bool {
    const RESERVED: [&str; 17] = [
        "bool", "break", "case", "continue", "default", "do", "double", "else", "float", "for", "goto", "half", "if",
        "return", "sizeof", "switch", "while",
    ];
    token.is_identifier() && keyword(token).is_none() && !RESERVED.contains(&&*token.text)
}

impl Parser<'_> {
    pub(super) fn starts_type(&self, token: &Token) -> bool {
        token.is_identifier() && (keyword(token).is_some() || self.named_type(token).is_some())
    }

    /// OpenCL's own type names act as typedefs that a program may declare again, as code ported from C often does.
    fn named_type(&self, token: &Token) -> Option<Qualified> {
        match self.context.scopes.symbols.get(&token.text) {
            Some(Symbol::Typedef(qualified)) => Some(*qualified),
            Some(_) => None,
            None if token.is("_Bool") => Some(Type::BOOL.into()),
            None if token.is("_Float16") => Some(Type::Number(Scalar::Half, 1).into()),
            None => match Type::named(&token.text)? {
                Type::Sampler if self.context.mode == Mode::Library => Some(Type::INT.into()),
                ty => Some(ty.into()),
            },
        }
    }

    /// specifiers = { storage-class | type-specifier | qualifier | "kernel" | attributes }
    pub(super) fn specifiers(&mut self) -> Result<Specifiers> {
        let start = self.cursor.peek().span;
        let (mut base, mut words): (Option<Qualified>, Vec<&str>) = (None, Vec::new());
        let (mut qualifiers, mut attributes) = (Qualifiers::default(), Attributes::default());
        let (mut storage, mut access) = (None, None);
        let (mut is_kernel, mut is_inline, mut is_inferred) = (false, false, false);
        loop {
            self.qualifiers(&mut qualifiers, &mut attributes)?;
            let token = self.cursor.peek();
            let has_type = base.is_some() || !words.is_empty();
            let repeated = || Diagnostic::error(token.span, format!("`{}` conflicts with an earlier word", token.text));
            match keyword(token) {
                Some(Keyword::Integer) if base.is_none() => words.push(token.text.trim_matches('_')),
                Some(
                    Keyword::Integer
                    | Keyword::Void
                    | Keyword::Record
                    | Keyword::Enum
                    | Keyword::Typeof
                    | Keyword::Inferred,
                ) if has_type => {
                    return Err(repeated().help("a `;` may be missing before it"));
                }
                Some(Keyword::Void) => base = Some(Type::Void.into()),
                Some(kind @ (Keyword::Record | Keyword::Enum)) => {
                    let parse = if matches!(kind, Keyword::Enum) { Self::enumeration } else { Self::record };
                    base = Some(self.nested(parse)?.into());
                    continue;
                }
                Some(Keyword::Typeof) => {
                    base = Some(self.nested(Self::type_of)?);
                    continue;
                }
                Some(Keyword::Alignas) => {
                    self.nested(|parser| parser.alignas(&mut attributes))?;
                    continue;
                }
                Some(Keyword::Inferred) => (base, is_inferred) = (Some(Type::Void.into()), true),
                Some(Keyword::Inline) => is_inline = true,
                Some(Keyword::Storage(_)) if storage.is_some() => return Err(repeated()),
                Some(Keyword::Storage(class)) => storage = Some(class),
                Some(Keyword::Access { writable }) => access = Some(writable),
                Some(Keyword::Kernel) => is_kernel = true,
                _ if has_type => break,
                _ if token.is("read_write") || token.is("__read_write") => {
                    let error = Diagnostic::error(token.span, "OpenCL C 1.2 has no `read_write` images");
                    return Err(error.help("read one image and write another"));
                }
                _ => match self.named_type(token) {
                    Some(named) => base = Some(named),
                    None if is_name(token) => return Err(self.unknown(token, "type")),
                    None => return Err(self.cursor.expected("a type")),
                },
            }
            self.cursor.advance();
        }

        let span = self.cursor.span_from(start);
        let mut base = base.map_or_else(|| integer_type(&words, span).map(Qualified::from), Ok)?;
        base.qualifiers.is_const |= qualifiers.is_const;
        place_in(&mut base.qualifiers, qualifiers.space, span)?;
        match (&mut base.ty, access) {
            (Type::Image { writable, .. }, Some(access)) => *writable = access,
            (_, None) => {}
            _ => self.warn(span, "`read_only` and `write_only` mean something only for images"),
        }
        Ok(Specifiers { base, storage, is_kernel, is_inline, is_inferred, attributes })
    }

    /// qualifiers = { "const" | "volatile" | "restrict" | address-space | attributes }
    pub(super) fn qualifiers(&mut self, qualifiers: &mut Qualifiers, attributes: &mut Attributes) -> Result<()> {
        loop {
            self.attributes(attributes)?;
            match keyword(self.cursor.peek()) {
                Some(Keyword::Const) => qualifiers.is_const = true,
                Some(Keyword::Space(space)) => place_in(qualifiers, space, self.cursor.peek().span)?,
                Some(Keyword::Ignored) => {}
                _ => return Ok(()),
            }
            self.cursor.advance();
        }
    }
}

fn place_in(qualifiers: &mut Qualifiers, space: Space, span: Span) -> Result<()> {
    match (qualifiers.space, space) {
        (_, Space::Private) => {}
        (Space::Private, _) => qualifiers.space = space,
        (old, new) if old == new => {}
        (old, new) => {
            return Err(Diagnostic::error(span, format!("nothing can be both `{}` and `{}`", old.name(), new.name())));
        }
    }
    qualifiers.is_const |= space == Space::Constant;
    Ok(())
}

fn integer_type(words: &[&str], span: Span) -> Result<Type> {
    let counts = ["char", "short", "int", "long", "signed", "unsigned"]
        .map(|word| words.iter().filter(|&&other| other == word).count());
    let scalar = match counts {
        [.., signed, unsigned] if signed + unsigned > 1 => None,
        [1, 0, 0, 0, ..] => Some(Scalar::Char),
        [0, 1, 0..=1, 0, ..] => Some(Scalar::Short),
        [0, 0, 0..=1, 0, ..] => Some(Scalar::Int),
        [0, 0, 0..=1, 1..=2, ..] => Some(Scalar::Long),
        _ => None,
    };
    let scalar = scalar.ok_or_else(|| Diagnostic::error(span, format!("`{}` is not a type", words.join(" "))))?;
    Ok(Type::Number(if words.contains(&"unsigned") { scalar.unsigned() } else { scalar }, 1))
}
