//! Random expressions of a given type. Each is parenthesised or postfix, so it can stand as any operand.

use super::generator::{Generator, Numbers, Type};
use crate::support::types::{Kind, Scalar};

impl Generator {
    /// An integer, or a float that is tame in the sense of `floats.rs`.
    pub fn expression(&mut self, wanted: Type, depth: u32) -> String {
        if depth == 0 {
            return self.leaf(wanted);
        }
        let below = depth - 1;
        match self.rng.u32(..16) {
            0 => self.leaf(wanted),
            1 | 12 => self.selection(wanted, below),
            13 => self.comparison_as_number(wanted, below),
            14 | 15 if self.has_floats() => self.through_large_float(wanted, below),
            2 => {
                let from = wanted.of(self.scalar());
                let value = self.expression(from, below);
                self.convert(value, from, wanted)
            }
            3 => self.read(wanted, below),
            4 | 5 if wanted.width > 1 => self.vector_operation(wanted, below),
            4..7 if !wanted.is_float() => {
                let value = self.bounded(depth).text;
                self.convert(value, Type::INT, wanted)
            }
            _ => {
                let left = self.expression(wanted, below);
                self.combine(&left, wanted, below)
            }
        }
    }

    /// An operation on `left` and a new operand.
    pub fn combine(&mut self, left: &str, wanted: Type, depth: u32) -> String {
        let right = self.expression(wanted, depth);
        if wanted.is_float() {
            self.float_operation(left, &right, wanted)
        } else {
            format!("(({wanted}){})", self.integer_operation(left, &right, wanted))
        }
    }

    /// Unlike an exclusive or, a sum shows a term that is added twice. It wraps, or stays a tame float.
    pub fn sum(&self, a: &str, b: &str, wanted: Type) -> String {
        if wanted.is_float() {
            return self.tame(&format!("{a} + {b}"));
        }
        let unsigned = wanted.with_kind(Kind::Unsigned);
        format!("as_{wanted}(({unsigned})(as_{unsigned}({a}) + as_{unsigned}({b})))")
    }

    pub fn condition(&mut self, depth: u32) -> String {
        let comparison = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match self.rng.u32(..8) {
            7 if self.numbers == Numbers::RoundedFloats => self.quotient_is_infinite(),
            // Small values of each work-item's own, so that the comparison goes both ways.
            6 | 7 => format!("(({} & 3) {comparison} {})", self.read(Type::UCHAR, 0), self.rng.u32(1..3)),
            0 if depth > 0 => {
                format!("({} {} {})", self.condition(depth - 1), self.pick(&["&&", "||", "&& !"]), self.condition(0))
            }
            0..3 => format!("({} {comparison} {})", self.bounded(depth).text, self.bounded(0).text),
            3 => format!("({} & {})", self.expression(Type::INT, depth), 1 << self.rng.u32(..6)),
            _ => {
                let compared = self.any_type();
                let test = format!("({} {comparison} {})", self.expression(compared, depth), self.leaf(compared));
                if compared.width == 1 { test } else { format!("{}{test}", self.pick(&["any", "all"])) }
            }
        }
    }

    fn selection(&mut self, wanted: Type, depth: u32) -> String {
        let (condition, first) = (self.condition(depth), self.expression(wanted, depth));
        let second = match self.rng.u32(..4) {
            0 => self.load(wanted),
            1 if wanted.width > 1 => format!("({first}){}", self.swizzle(wanted.width, wanted.width)),
            _ => self.leaf(wanted),
        };
        format!("(({wanted})({condition} ? {first} : {second}))")
    }

    /// 0 or 1 from scalars, and 0 or -1 from vectors.
    fn comparison_as_number(&mut self, wanted: Type, depth: u32) -> String {
        if wanted.width > 1 && self.rng.bool() {
            let compared = wanted.of(self.scalar());
            let mask = format!("({} < {})", self.expression(compared, depth), self.leaf(compared));
            return self.convert(mask, compared.with_kind(Kind::Signed), wanted);
        }
        let [a, b] = [depth, 0].map(|depth| self.condition(depth));
        let number = match self.rng.u32(..4) {
            0 => a,
            1 => format!("({a} && {b})"),
            2 => format!("({a} ? {b} : {})", self.rng.u32(..3)),
            _ => format!("({a} {} {b})", self.pick(&["+", "-", "*", "|"])),
        };
        self.convert(number, Type::INT, wanted)
    }

    pub fn leaf(&mut self, wanted: Type) -> String {
        if self.one_in(5) { self.literal(wanted) } else { self.read(wanted, 0) }
    }

    fn literal(&mut self, wanted: Type) -> String {
        if wanted.is_float() {
            return format!("(({wanted})({:?}f))", self.tame_float());
        }
        let bits = match self.rng.u32(..4) {
            0 => self.rng.u64(..),
            1 => (1u64 << self.rng.usize(..8 * wanted.scalar.size)).wrapping_add_signed(self.rng.i64(-1..=1)),
            _ => self.rng.i64(-3..20) as u64,
        };
        let bits = bits & (u64::MAX >> (64 - 8 * wanted.scalar.size));
        format!("(({wanted})({}){bits:#x})", wanted.scalar.name)
    }

    pub fn convert(&mut self, mut value: String, from: Type, to: Type) -> String {
        if from.width > 1 && from.width != to.width {
            value = format!("({value}){}", self.swizzle(from.width, to.width));
        } else if from.width != to.width {
            return format!("(({to}){})", self.convert(value, from, to.with_width(1)));
        }
        let rounding = self.pick(&["", "", "_rte", "_rtz", "_rtp", "_rtn"]);
        match (from.is_float(), to.is_float()) {
            _ if from.scalar == to.scalar => value,
            (true, _) => format!("convert_{to}_sat{rounding}({value})"),
            (_, true) => self.float_from_integer(&value, to.of(from.scalar)),
            _ if self.one_in(4) => format!("convert_{to}_sat({value})"),
            _ if to.width == 1 => format!("(({to}){value})"),
            _ => format!("convert_{to}({value})"),
        }
    }

    fn vector_operation(&mut self, wanted: Type, depth: u32) -> String {
        if self.rng.bool() {
            let mask = format!("({} < {})", self.expression(wanted, depth), self.leaf(wanted));
            let (a, b) = (self.leaf(wanted), self.leaf(wanted));
            return if self.rng.bool() { format!("({mask} ? {a} : {b})") } else { format!("select({a}, {b}, {mask})") };
        }
        let first = wanted.width / 2;
        let (low, high) = (wanted.with_width(first), wanted.with_width(wanted.width - first));
        format!("(({wanted})({}, {}))", self.expression(low, depth), self.leaf(high))
    }

    /// A narrow scalar's result may be promoted to `int`.
    fn integer_operation(&mut self, a: &str, b: &str, wanted: Type) -> String {
        let unsigned = wanted.with_kind(Kind::Unsigned);
        let may_divide = !self.is_narrow() || wanted.scalar.size == 1;
        match self.rng.u32(..16) {
            0..5 => {
                let operator = self.pick(&["+", "-", "*"]);
                if wanted.width > 1 {
                    format!("as_{wanted}(as_{unsigned}({a}) {operator} as_{unsigned}({b}))")
                } else {
                    let wrapping = if wanted.scalar.size == 8 { Scalar::ULONG } else { Scalar::UINT }.name;
                    format!("(({wrapping}){a} {operator} {b})")
                }
            }
            5..8 => format!("({a} {} {b})", self.pick(&["&", "|", "^", "& ~"])),
            8 | 9 => format!("({a} {} {b})", self.pick(&["<<", ">>"])),
            10 => format!("({a} {} {})", self.pick(&["<<", ">>"]), self.rng.usize(..8 * wanted.scalar.size)),
            11 if may_divide => {
                // With one of the two low bits set and the other clear, a divisor is neither 0 nor -1.
                let (set, clear) = self.pick(&[(1, 2), (2, 1)]);
                format!("({a} {} ({b} & ~({wanted}){clear} | ({wanted}){set}))", self.pick(&["/", "%"]))
            }
            12 if may_divide => format!("({a} {} ({wanted}){})", self.pick(&["/", "%"]), self.rng.u32(1..128)),
            13 => match self.rng.u32(..3) {
                0 => format!("as_{wanted}(abs_diff({a}, {b}))"),
                1 => format!("as_{wanted}(abs({a}))"),
                _ => format!("{}({a})", self.pick(&["clz", "popcount"])),
            },
            _ => {
                let function = self.pick(&["min", "max", "add_sat", "sub_sat", "hadd", "rhadd", "mul_hi", "rotate"]);
                format!("{function}({a}, {b})")
            }
        }
    }
}
