//! Random expressions of a given type. Each is parenthesised or postfix, so it can stand as any operand.
//!
//! A float is *tame* if it is a multiple of 2^-30 and at most 2^30. Two levels of arithmetic on tame floats can neither
//! overflow nor give a denormal, and variables hold only tame ones.

use super::generator::{Generator, Name, Storage, Type};
use crate::support::types::{Kind, Scalar};

impl Generator {
    /// An integer, or a tame float.
    pub fn expression(&mut self, wanted: Type, depth: u32) -> String {
        if depth == 0 {
            return self.leaf(wanted);
        }
        let below = depth - 1;
        match self.rng.u32(..12) {
            0 => self.leaf(wanted),
            1 => format!(
                "(({wanted})({} ? {} : {}))",
                self.condition(below),
                self.expression(wanted, below),
                self.leaf(wanted)
            ),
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
            tame(&self.float_operation(left, &right, wanted))
        } else {
            format!("(({wanted}){})", self.integer_operation(left, &right, wanted))
        }
    }

    pub fn condition(&mut self, depth: u32) -> String {
        let comparison = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match self.rng.u32(..6) {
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

    /// The text of a name's value, with an index if it needs one.
    pub fn element(&mut self, name: &Name, depth: u32) -> String {
        let index = match name.storage {
            Storage::Variable | Storage::Argument => return name.text.clone(),
            Storage::Array { length } if depth == 0 => self.rng.usize(..length).to_string(),
            Storage::Array { length } => format!("{} % {length}", self.expression(Type::UINT, depth - 1)),
            Storage::Scalars if name.value_type.width > 1 => {
                return format!("vload{}(0, {} + ({}))", name.value_type.width, name.text, self.gather(depth));
            }
            // After a cast to a vector, a bare `(pointer)[index]` would begin a vector literal.
            Storage::Scalars => return format!("({}[{}])", name.text, self.gather(depth)),
            Storage::Input => self.gather(depth),
        };
        format!("{}[{index}]", name.text)
    }

    /// An index into an input, with room for a vector after it.
    fn gather(&mut self, depth: u32) -> String {
        if depth > 0 {
            return format!("{} % (2 * w * h + 8)", self.expression(Type::UINT, depth - 1));
        }
        if !self.loops.is_empty() && self.rng.bool() {
            let counter = self.loops[self.rng.usize(..self.loops.len())].clone();
            let forms = ["K", "i + K", "K * w + x", "y * w + K", "x * 16 + K", "2 * i + 20 - K", "(y + K) * w + x"];
            return self.pick(&forms).replace('K', &counter);
        }
        let (across, down) = (self.rng.i32(-2..3), self.rng.i32(-1..2));
        match self.rng.u32(..8) {
            0 => format!("i + {}", self.rng.u32(..8)),
            1 => format!("2 * i + {}", self.rng.u32(..8)),
            2 => {
                self.pick(&["x * h + y", "w * h - i", "i / 3", "y", "x", "i + w", "5", "(i + 7) % (w * h)"]).to_owned()
            }
            3 => format!("clamp(y + {down}, 0, h - 1) * w + clamp(x + {across}, 0, w - 1)"),
            4 => format!("(y + {down} + 1) * w + x + {across} + 2"),
            _ => "i".to_owned(),
        }
    }

    fn leaf(&mut self, wanted: Type) -> String {
        if self.one_in(5) { self.literal(wanted) } else { self.read(wanted, 0) }
    }

    fn read(&mut self, wanted: Type, depth: u32) -> String {
        let name = self.names[self.rng.usize(..self.names.len())].clone();
        let value = self.element(&name, depth);
        self.convert(value, name.value_type, wanted)
    }

    fn literal(&mut self, wanted: Type) -> String {
        if wanted.is_float() {
            return format!("(({wanted})({:?}f))", self.rng.i32(-4000..4000) as f32 / self.pick(&[1.0, 7.0, 1000.0]));
        }
        let bits = match self.rng.u32(..4) {
            0 => self.rng.u64(..),
            1 => (1u64 << self.rng.usize(..8 * wanted.scalar.size)).wrapping_add_signed(self.rng.i64(-1..=1)),
            _ => self.rng.i64(-3..20) as u64,
        };
        let bits = bits & (u64::MAX >> (64 - 8 * wanted.scalar.size));
        format!("(({wanted})({}){bits:#x})", wanted.scalar.name)
    }

    fn convert(&mut self, mut value: String, from: Type, to: Type) -> String {
        if from.width > 1 && from.width != to.width {
            value = format!("({value}){}", self.swizzle(from.width, to.width));
        } else if from.width != to.width {
            return format!("(({to}){})", self.convert(value, from, to.with_width(1)));
        }
        let rounding = self.pick(&["", "", "_rte", "_rtz", "_rtp", "_rtn"]);
        match (from.is_float(), to.is_float()) {
            _ if from.scalar == to.scalar => value,
            (true, _) => format!("convert_{to}_sat{rounding}({value})"),
            (_, true) if from.scalar.size == 8 => tame(&format!("convert_{to}({value}) * 0x1p-34f")),
            (_, true) => format!("(convert_{to}({value}) * 0.25f)"),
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

    /// Up to two levels of arithmetic.
    fn float_operation(&mut self, a: &str, b: &str, wanted: Type) -> String {
        let (inner, outer) = (self.pick(&["+", "-", "*"]), self.pick(&["+", "-", "*"]));
        match self.rng.u32(..8) {
            0 => format!("{}({a}, {b})", self.pick(&["fmin", "fmax", "copysign", "fdim", "step"])),
            1 | 2 => {
                format!("{}({a} {inner} {b})", self.pick(&["floor", "ceil", "trunc", "rint", "round", "fabs", "-"]))
            }
            3 | 4 => format!("({a} {inner} {b}) {outer} {}", self.leaf(wanted)),
            _ => format!("{a} {inner} {b}"),
        }
    }

    /// A narrow scalar's result may be promoted to `int`.
    fn integer_operation(&mut self, a: &str, b: &str, wanted: Type) -> String {
        let unsigned = wanted.with_kind(Kind::Unsigned);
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
            11 => {
                // With one of the two low bits set and the other clear, a divisor is neither 0 nor -1.
                let (set, clear) = self.pick(&[(1, 2), (2, 1)]);
                format!("({a} {} ({b} & ~({wanted}){clear} | ({wanted}){set}))", self.pick(&["/", "%"]))
            }
            12 => format!("({a} {} ({wanted}){})", self.pick(&["/", "%"]), self.rng.u32(1..128)),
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

/// Adding 1 rounds away the low bits, and the sign of a zero, which `fmin` and `fmax` leave open.
fn tame(value: &str) -> String {
    format!("(clamp({value}, -1e9f, 1e9f) + 1.0f - 1.0f)")
}
