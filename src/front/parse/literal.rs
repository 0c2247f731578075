//! Numbers, characters and strings.

use half::f16;

use super::specifier::Qualified;
use super::{Mode, Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::token::{Token, TokenKind, universal_character};
use crate::front::tree::{ExprId, ExprKind};
use crate::front::types::{Qualifiers, Scalar, Type};

impl Parser<'_> {
    pub(super) fn number(&mut self, token: &Token) -> Result<ExprId> {
        let text = token.text.to_ascii_lowercase();
        let is_float = text.contains(if text.starts_with("0x") { ['.', 'p'] } else { ['.', 'e'] });
        let is_directive = self.context.mode == Mode::Directive;
        let parsed = if is_float { float(&text).filter(|_| !is_directive) } else { integer(&text, is_directive) };
        let invalid = || Diagnostic::error(token.span, format!("`{}` is not a valid number", token.text));
        let (bits, scalar) = parsed.ok_or_else(invalid)?;
        Ok(self.value(ExprKind::Literal(bits), Type::Number(scalar, 1), token.span))
    }

    pub(super) fn character(&mut self, token: &Token) -> Result<ExprId> {
        match unescape(token)?[..] {
            [byte] => Ok(self.integer(Scalar::Char.wrap(byte.into()), Type::INT, token.span)),
            // As in Clang, the first is the highest byte of an `int`.
            ref bytes @ [_, _, ..]
                if bytes.len() <= 4 && token.text.is_ascii() && !token.text.to_lowercase().contains("\\u") =>
            {
                let value = bytes.iter().fold(0, |value, &byte| value << 8 | i128::from(byte));
                Ok(self.integer(Scalar::Int.wrap(value), Type::INT, token.span))
            }
            _ => Err(Diagnostic::error(token.span, "a character literal must hold one to four ASCII characters")),
        }
    }

    /// The bytes of one or more strings in a row, without a zero at the end.
    pub(super) fn string(&mut self) -> Result<(Vec<u8>, Span)> {
        let (start, mut bytes) = (self.cursor.peek().span, Vec::new());
        while self.cursor.peek().kind == TokenKind::String {
            bytes.extend(unescape(self.cursor.advance())?);
        }
        Ok((bytes, self.cursor.span_from(start)))
    }

    /// A string in an expression is an array in `constant` memory.
    pub(super) fn string_object(&mut self, bytes: &[u8], span: Span) -> Result<ExprId> {
        let ty = self.array_type(Type::Number(Scalar::Char, 1), Some(bytes.len() as u64 + 1), span)?;
        let variable = self.new_variable(None, span, Qualified { ty, qualifiers: Qualifiers::CONSTANT, align: 0 });
        let parts = self.characters(bytes, 0, span);
        self.set_initialiser(variable, parts)?;
        Ok(self.place(ExprKind::Variable(variable), ty, Qualifiers::CONSTANT, span))
    }
}

/// The value, and the first type that holds it of those that the base and the suffix allow.
fn integer(text: &str, is_long: bool) -> Option<(u64, Scalar)> {
    let digits = text.trim_end_matches(['u', 'l']);
    let (is_unsigned, is_long) = match &text[digits.len()..] {
        "" => (false, is_long),
        "u" => (true, is_long),
        "l" | "ll" => (false, true),
        "ul" | "lu" | "ull" | "llu" => (true, true),
        _ => return None,
    };
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x', ..] => (16, &digits[2..]),
        [b'0', b'b', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    let value = u64::from_str_radix(digits, radix).ok()?;
    let is_allowed = |scalar: &Scalar| {
        let sign_fits = if scalar.is_signed() { !is_unsigned } else { is_unsigned || radix != 10 };
        sign_fits && (scalar.is_long() || !is_long) && i128::from(value) <= scalar.limits().1
    };
    Some((value, [Scalar::Int, Scalar::Uint, Scalar::Long].into_iter().find(is_allowed).unwrap_or(Scalar::Ulong)))
}

/// The bits and the type. Without a suffix, that is `float`, as on any device that has no `double`.
fn float(text: &str) -> Option<(u64, Scalar)> {
    let digits = text.strip_suffix(['f', 'h', 'l']).unwrap_or(text);
    let (wide, single) = match digits.strip_prefix("0x") {
        Some(digits) => hexadecimal(digits).map(|wide| (wide, wide as f32))?,
        None => (digits.parse().ok()?, digits.parse().ok()?),
    };
    Some(match &text[digits.len()..] {
        "h" => (f16::from_f64(wide).to_bits().into(), Scalar::Half),
        "l" => (wide.to_bits(), Scalar::Double),
        _ => (single.to_bits().into(), Scalar::Float),
    })
}

/// Digits past 48 bits only set the last bit, which is enough for the result to round to a float as they would.
fn hexadecimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut significand = None;
    for digit in whole.chars().chain(fraction.chars()) {
        let (digit, so_far) = (u64::from(digit.to_digit(16)?), significand.unwrap_or(0));
        significand = Some(if so_far < 1 << 48 {
            so_far << 4 | digit
        } else {
            exponent += 4;
            so_far | u64::from(digit != 0)
        });
    }
    Some(significand? as f64 * 2f64.powi(exponent.clamp(-900, 900) as i32))
}

/// The bytes between the quotes.
fn unescape(token: &Token) -> Result<Vec<u8>> {
    let invalid = || Diagnostic::error(token.span, "this literal has an invalid escape");
    let (mut rest, mut bytes) = (&token.text[1..token.text.len() - 1], Vec::new());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        if let Some((character, length)) = universal_character(escape) {
            bytes.extend(character.to_string().bytes());
            rest = &escape[length..];
            continue;
        }
        let number = |start: usize, radix: u32, most: usize| {
            let end = start + escape[start..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            Some((u8::from_str_radix(&escape[start..end], radix).ok()?, end))
        };
        let (byte, length) = match escape.bytes().next().ok_or_else(invalid)? {
            b'x' => number(1, 16, usize::MAX),
            b'0'..=b'7' => number(0, 8, 3),
            b'e' => Some((0x1b, 1)),
            byte @ (b'\\' | b'\'' | b'"' | b'?') => Some((byte, 1)),
            // These are the control characters 7 to 13, in order.
            letter => b"abtnvfr".iter().position(|&known| known == letter).map(|index| (7 + index as u8, 1)),
        }
        .ok_or_else(invalid)?;
        bytes.push(byte);
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}
