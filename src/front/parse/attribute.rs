//! `__attribute__((...))`. Those that bear on layout, overloading or launches are kept, and the rest are skipped.

use super::{Parser, Result};
use crate::diagnostic::Diagnostic;
use crate::front::types::Type;

/// What `aligned` gives without an argument: the alignment of `long16`.
const LARGEST_ALIGNMENT: u32 = 128;

/// The attributes that change a layout, a call or a launch.
const KEPT: [&str; 6] =
    ["aligned", "ext_vector_type", "overloadable", "packed", "reqd_work_group_size", "work_group_size_hint"];

/// Those that change no result.
const HINTS: [&str; 24] = [
    "always_inline",
    "cold",
    "const",
    "convergent",
    "deprecated",
    "endian",
    "fallthrough",
    "flatten",
    "hot",
    "may_alias",
    "nodebug",
    "noduplicate",
    "noinline",
    "nonnull",
    "noreturn",
    "nosvm",
    "nothrow",
    "opencl_unroll_hint",
    "pure",
    "unused",
    "used",
    "vec_type_hint",
    "visibility",
    "warn_unused_result",
];

pub fn is_known_attribute(name: &str) -> bool {
    KEPT.iter().chain(&HINTS).any(|&known| known == name.trim_matches('_'))
}

#[derive(Clone, Copy, Default)]
pub struct Attributes {
    /// 0 if none is asked for.
    pub align: u32,
    pub is_packed: bool,
    /// What `ext_vector_type` makes a typedef a vector of.
    pub lanes: Option<u8>,
    pub is_overloadable: bool,
    pub required_group_size: Option<[u32; 3]>,
    pub group_size_hint: Option<[u32; 3]>,
    pub vector_hint: Option<Type>,
}

impl Parser<'_> {
    pub(super) fn is_at_attribute(&self) -> bool {
        self.cursor.is("__attribute__") || self.cursor.is("__attribute")
    }

    /// attributes = { "__attribute__" "(" "(" [ attribute ] { "," [ attribute ] } ")" ")" }
    pub(super) fn attributes(&mut self, attributes: &mut Attributes) -> Result<()> {
        while self.is_at_attribute() {
            self.cursor.advance();
            self.cursor.expect("(")?;
            self.cursor.expect("(")?;
            while !self.cursor.eat(")") {
                if !self.cursor.eat(",") {
                    self.nested(|parser| parser.attribute(attributes))?;
                }
            }
            self.cursor.expect(")")?;
        }
        Ok(())
    }

    /// attribute = name [ "(" arguments ")" ]
    fn attribute(&mut self, attributes: &mut Attributes) -> Result<()> {
        if !self.cursor.peek().is_identifier() {
            return Err(self.cursor.expected("an attribute"));
        }
        let name = self.cursor.advance();
        let invalid = |rule: &str| Diagnostic::error(name.span, format!("`{}` {rule}", name.text));
        match name.text.trim_matches('_') {
            "packed" => attributes.is_packed = true,
            "overloadable" => attributes.is_overloadable = true,
            "aligned" if !self.cursor.is("(") => attributes.align = LARGEST_ALIGNMENT,
            "aligned" => match self.attribute_arguments()?[..] {
                [align] if align.is_power_of_two() && align <= 1 << 16 => {
                    attributes.align = attributes.align.max(align)
                }
                _ => return Err(invalid("takes a power of two, up to 65536")),
            },
            "reqd_work_group_size" => match self.attribute_arguments()?[..] {
                [x, y, z] if x.min(y).min(z) > 0 => attributes.required_group_size = Some([x, y, z]),
                _ => return Err(invalid("takes three sizes")),
            },
            "work_group_size_hint" => attributes.group_size_hint = self.attribute_arguments()?.try_into().ok(),
            "vec_type_hint" => {
                self.cursor.expect("(")?;
                attributes.vector_hint = Some(self.type_name_in_source()?.ty);
                self.cursor.expect(")")?;
            }
            "ext_vector_type" => match self.attribute_arguments()?[..] {
                [lanes @ (2 | 3 | 4 | 8 | 16)] => attributes.lanes = Some(lanes as u8),
                _ => return Err(invalid("takes 2, 3, 4, 8 or 16")),
            },
            "vector_size" | "mode" | "address_space" | "cleanup" => {
                return Err(invalid("is not an attribute of OpenCL C"));
            }
            hint if HINTS.contains(&hint) => self.skip_arguments(),
            _ => {
                self.warn(name.span, format!("the attribute `{}` is ignored", name.text));
                self.skip_arguments();
            }
        }
        Ok(())
    }

    /// alignas = "_Alignas" "(" ( type-name | constant-expression ) ")"
    pub(super) fn alignas(&mut self, attributes: &mut Attributes) -> Result<()> {
        let start = self.cursor.advance().span;
        let align = match self.is_at_parenthesised_type() {
            true => self.parenthesised_type().and_then(|named| self.complete(named.ty, start))?.align,
            false => match self.attribute_arguments()?[..] {
                [align] if align == 0 || (align.is_power_of_two() && align <= 1 << 16) => align,
                _ => return Err(Diagnostic::error(start, "`_Alignas` takes a type, or a power of two up to 65536")),
            },
        };
        attributes.align = attributes.align.max(align);
        Ok(())
    }

    /// An argument that does not fit in 32 bits is given as 0, which no attribute takes.
    fn attribute_arguments(&mut self) -> Result<Vec<u32>> {
        self.cursor.expect("(")?;
        self.list_until(")", |parser| Ok(parser.integer_constant()?.try_into().unwrap_or(0)))
    }

    fn skip_arguments(&mut self) {
        if self.cursor.is("(") {
            self.cursor.skip_group();
        }
    }
}
