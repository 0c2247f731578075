//! What a group may do with an array between two barriers.

use super::Kernel;
use super::array::Array;
use crate::random::generator::Type;
use crate::support::types::Scalar;

/// Stands for the slot in an index.
const SLOT: &str = "SLOT";

/// Atomics whose order does not matter, as long as they are of one kind.
pub const COMMUTING: [&[&str]; 7] =
    [&["add"], &["add", "sub", "inc", "dec"], &["min"], &["max"], &["and"], &["or"], &["xor"]];

#[derive(Clone)]
pub enum Rule {
    Untouched,
    /// Anyone reads anywhere.
    Read,
    Owned(Owned),
    /// Anyone applies these atomics anywhere, and ignores their results.
    Folded(&'static [&'static str]),
}

/// Each work-item that passes the guard has some elements to itself.
#[derive(Clone)]
pub struct Owned {
    pub guard: Option<String>,
    pub slots: i64,
    /// An element that nobody owns.
    pub unowned: Option<String>,
    index: String,
}

impl Owned {
    fn new(slots: i64, index: String) -> Owned {
        Owned { guard: None, slots, unowned: None, index }
    }

    pub fn index(&self, slot: &str) -> String {
        self.index.replace(SLOT, slot)
    }
}

impl Kernel {
    pub(super) fn rule(&mut self, array: &Array) -> Rule {
        match self.generator.rng.u32(..8) {
            0..3 => Rule::Read,
            3 if array.takes_atomics() => Rule::Folded(self.generator.pick(&COMMUTING)),
            _ => Rule::Owned(self.ownership(array)),
        }
    }

    fn ownership(&mut self, array: &Array) -> Owned {
        let (w, d) = (self.w, self.distance());
        let guarded = |guard: String, owned: Owned| Owned { guard: Some(guard), ..owned };
        match self.generator.rng.u32(..14) {
            0 | 1 => {
                let half = Owned { unowned: Some(format!("x + {d}")), ..Owned::new(1, "x".to_owned()) };
                guarded(format!("x < {d} && x + {d} < w"), half)
            }
            2 => {
                let (at, next) = (format!("2 * {d} * x"), format!("2 * {d} * x + {d}"));
                guarded(format!("{next} < {}", array.length), Owned { unowned: Some(next), ..Owned::new(1, at) })
            }
            3 => guarded(format!("(x ^ {d}) > x && (x ^ {d}) < w"), Owned::new(2, format!("x ^ {SLOT} * {d}"))),
            4 | 5 => {
                let low = format!("2 * x - (x & ({d} - 1))");
                guarded(format!("{low} + {d} < {}", array.length), Owned::new(2, format!("{low} + {SLOT} * {d}")))
            }
            6 => {
                let speaker = if self.generator.rng.bool() { "0".to_owned() } else { format!("{} % w", self.choice()) };
                guarded(format!("x == {speaker}"), Owned::new(array.length.min(20), SLOT.to_owned()))
            }
            // One half is read while the other is written.
            7 | 8 if array.each > 1 => {
                let turn = self.generator.loops.last().cloned().unwrap_or("turns".to_owned());
                let [own, other] = [(); 2].map(|()| self.permutation());
                let unowned = Some(format!("(1 - {turn} % 2) * w + {other}"));
                Owned { unowned, ..Owned::new(1, format!("{turn} % 2 * w + {own}")) }
            }
            _ => {
                let unowned = (array.length > array.each * w).then(|| (array.length - 1).to_string());
                Owned { unowned, ..self.owned_slots(array.each) }
            }
        }
    }

    /// Shares out the first `each * w` elements.
    pub(super) fn owned_slots(&mut self, each: i64) -> Owned {
        let place = self.permutation();
        let index = match self.generator.rng.bool() {
            _ if each == 1 => place,
            true => format!("{place} * {each} + {SLOT}"),
            false => format!("{SLOT} * w + {place}"),
        };
        Owned::new(each, index)
    }

    /// A power of two that is the same throughout a group.
    pub(super) fn distance(&mut self) -> String {
        match (self.generator.loops.last().cloned(), self.generator.rng.u32(..5)) {
            (Some(k), 0 | 1) => format!("(1 << {k})"),
            (Some(k), 2 | 3) => format!("max({} >> {k}, 1)", (self.w as u64).next_power_of_two() / 2),
            _ => (1 << self.generator.rng.u32(..self.w.ilog2().max(1))).to_string(),
        }
    }

    /// A number below `w` that is another for each work-item of a group.
    pub(super) fn permutation(&mut self) -> String {
        let w = self.w;
        let factor = self.generator.pick(&Vec::from_iter((1..=w).filter(|factor| w % factor == 0)));
        match self.generator.rng.u32(..14) {
            0 | 1 => "(w - 1 - x)".to_owned(),
            2 => format!("((x + {}) % w)", self.generator.rng.u32(1..9)),
            3 => format!("((x + {}) % w)", self.choice()),
            4 => format!("(x * {} % w)", self.coprime(w)),
            5 => format!("(x ^ {})", self.generator.rng.i64(0..1 << w.trailing_zeros())),
            6 => format!("(x % {factor} * {} + x / {factor})", w / factor),
            7 => format!("{}[i]", self.shuffled(w, w * self.h)),
            _ => "x".to_owned(),
        }
    }

    pub(super) fn coprime(&mut self, n: i64) -> i64 {
        self.generator.pick(&Vec::from_iter([3, 5, 7, 11, 13, 17].into_iter().filter(|prime| n % prime != 0)))
    }

    /// A buffer of `length` elements, in which one order of the numbers below `n` is repeated.
    pub(super) fn shuffled(&mut self, n: i64, length: i64) -> String {
        let mut numbers = Vec::from_iter((0..n).map(|number| number.to_string()));
        self.generator.rng.shuffle(&mut numbers);
        let element = Type::INT.of(Scalar::USHORT);
        self.buffer("order", element, length, &numbers.join(", "))
    }
}
