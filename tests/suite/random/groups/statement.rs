//! What work-items do between two barriers.

use super::Kernel;
use super::array::Array;
use super::rule::{COMMUTING, Owned, Rule};
use crate::random::bounded::Bounded;
use crate::random::generator::Type;

impl Kernel {
    /// Uses each array as its rule allows, and perhaps does more.
    pub(super) fn statements(&mut self) {
        let mut order = Vec::from_iter(0..self.arrays.len());
        self.generator.rng.shuffle(&mut order);
        for index in order {
            let is_guarded = self.generator.one_in(5);
            if is_guarded {
                self.lines.push(format!("if ({}) {{", self.generator.condition(0)));
            }
            let array = self.arrays[index].clone();
            match self.rules[index].clone() {
                Rule::Untouched => {}
                Rule::Read => self.read_anywhere(&array),
                Rule::Owned(owned) => self.use_own(&array, &owned),
                Rule::Folded(operations) => {
                    let place = array.at(&self.any_index(array.length));
                    self.fold(&place, array.element, operations);
                }
            }
            self.lines.extend(is_guarded.then(|| "}".to_owned()));
        }
        match self.generator.rng.u32(..16) {
            0..3 => self.lines.push(self.generator.assignment()),
            3 => self.uneven_loop(|kernel| kernel.lines.push(kernel.generator.assignment())),
            4 => self.scatter(),
            5 => self.global_atomic(),
            _ => {}
        }
    }

    /// Unlike a plain sum, this shows values that are read in the wrong order.
    pub(super) fn absorb(&mut self, value: &str, value_type: Type) {
        let value = self.generator.convert(value.to_owned(), value_type, Type::UINT);
        self.lines.push(format!("sum = 3 * sum + {value};"));
    }

    /// Most differ between work-items and intervals, so that a store by the wrong one shows.
    pub(super) fn value(&mut self, wanted: Type) -> String {
        let generator = &mut self.generator;
        if generator.one_in(4) {
            return generator.load(wanted);
        }
        let counters = String::from_iter(generator.loops.iter().map(|counter| format!(" + 7 * {counter}")));
        let mark = format!("({}{counters} + {})", generator.pick(&["sum", "(uint)i"]), generator.rng.u32(..100));
        let (mark, other) = (generator.convert(mark, Type::UINT, wanted), generator.leaf(wanted));
        generator.sum(&mark, &other, wanted)
    }

    /// A loop whose length differs between work-items.
    fn uneven_loop(&mut self, body: impl FnOnce(&mut Self)) {
        let bound = format!("{} % 4", self.generator.read(Type::UCHAR, 0));
        let (k, end) = (self.generator.fresh("k"), self.generator.fresh("end"));
        self.lines.push(format!("for (int {k} = 0, {end} = {bound}; {k} < {end}; {k}++) {{"));
        self.generator.counters.push(Bounded::new(&k, 4));
        body(self);
        self.generator.counters.pop();
        self.lines.push("}".to_owned());
    }

    fn any_index(&mut self, length: i64) -> String {
        match self.generator.rng.u32(..8) {
            0 => self.generator.rng.i64(0..length).to_string(),
            1 | 2 => format!("{} % {length}", self.generator.read(Type::UCHAR, 0)),
            3 => format!("clamp(x + {}, 0, {})", self.generator.rng.i32(-2..5), length - 1),
            4 => format!("(x ^ {}) % {length}", self.distance()),
            _ if length < self.w => format!("x % {length}"),
            _ => format!("{} + {}", self.permutation(), self.generator.rng.i64(0..=length - self.w)),
        }
    }

    pub(super) fn read_anywhere(&mut self, array: &Array) {
        if self.generator.one_in(5) {
            let (k, spare) = (self.generator.fresh("k"), array.length - self.w);
            let (first, count) = self.generator.pick(&[("x", spare + 1), ("0", array.length)]);
            self.lines.push(format!("for (int {k} = 0; {k} < {}; {k}++) {{", count.min(20)));
            self.absorb(&array.at(&format!("{first} + {k}")), array.element);
            return self.lines.push("}".to_owned());
        }
        let value = array.at(&self.any_index(array.length));
        if self.generator.one_in(4) {
            self.lines.push(self.generator.absorption(&value, array.element));
        }
        self.absorb(&value, array.element);
    }

    fn use_own(&mut self, array: &Array, owned: &Owned) {
        self.lines.extend(owned.guard.iter().map(|guard| format!("if ({guard}) {{")));
        for _ in 0..self.generator.pick(&[1, 1, 2]) {
            match self.generator.rng.u32(..8) {
                0 | 1 if owned.slots > 1 => {
                    let k = self.generator.fresh("k");
                    self.lines.push(format!("for (int {k} = 0; {k} < {}; {k}++) {{", owned.slots));
                    self.update(array, owned, &k);
                    self.lines.push("}".to_owned());
                }
                2 if owned.slots > 1 => {
                    let ([a, b], element) = (["0", "1"].map(|slot| array.at(&owned.index(slot))), array.element);
                    let test = if element.width > 1 { "any" } else { "" };
                    self.lines.push(format!("if ({test}({a} > {b})) {{ {element} old = {a}; {a} = {b}; {b} = old; }}"));
                }
                3 if self.generator.rng.bool() => self.uneven_loop(|kernel| kernel.update_any(array, owned)),
                _ => self.update_any(array, owned),
            }
        }
        self.lines.extend(owned.guard.iter().map(|_| "}".to_owned()));
    }

    fn slot(&mut self, owned: &Owned) -> String {
        if owned.slots > 1 && self.generator.one_in(4) {
            return format!("({} % {})", self.generator.read(Type::UCHAR, 0), owned.slots);
        }
        self.generator.rng.i64(0..owned.slots).to_string()
    }

    fn update_any(&mut self, array: &Array, owned: &Owned) {
        let slot = self.slot(owned);
        self.update(array, owned, &slot);
    }

    /// Changes an element of the work-item's own, and perhaps reads one back.
    fn update(&mut self, array: &Array, owned: &Owned, slot: &str) {
        let (place, element) = (array.at(&owned.index(slot)), array.element);
        let (other_slot, mut value) = (self.slot(owned), self.value(element));
        let other = array.at(&owned.index(&other_slot));
        match self.generator.rng.u32(..10) {
            0 if array.takes_atomics() => {
                let operation = self.generator.pick(&[COMMUTING.concat(), vec!["xchg", "cmpxchg"]].concat());
                let expected = self.generator.pick(&[&other[..], "3"]);
                let operands = if operation == "cmpxchg" { format!("{expected}, {value}") } else { value };
                let old = self.generator.fresh("old");
                self.lines.push(format!("{element} {old} = {};", atomic(operation, &place, &operands)));
                return self.absorb(&old, element);
            }
            1 if element.width > 1 => {
                let lane = self.generator.distinct_lanes(element.width, 1);
                return self.lines.push(format!("{place}{lane} = ({value}){lane};"));
            }
            2 => value = self.generator.sum(&other, &value, element),
            3 | 4 => value = self.generator.sum(&place, &value, element),
            _ => {}
        }
        if let Some(unowned) = &owned.unowned {
            let first = if self.generator.rng.bool() { &place } else { &value };
            value = self.generator.sum(first, &array.at(unowned), element);
        }
        self.lines.push(format!("{place} = {value};"));
        if self.generator.one_in(4) {
            self.absorb(&other, element);
        }
    }

    fn fold(&mut self, place: &str, element: Type, operations: &[&str]) {
        let line = |kernel: &mut Self| {
            let (operation, value) = (kernel.generator.pick(operations), kernel.value(element));
            kernel.lines.push(format!("{};", atomic(operation, place, &value)));
        };
        if self.generator.one_in(5) { self.uneven_loop(line) } else { line(self) }
    }

    /// A store to a place that is the work-item's own among those of the whole launch.
    fn scatter(&mut self) {
        let (element, count) = (self.generator.small_type(), self.w * self.h);
        let place = match self.generator.rng.u32(..3) {
            0 => format!("i * {} % {count}", self.coprime(count)),
            1 => format!("{}[i]", self.shuffled(count, count)),
            _ => format!("{}[y] * w + {}[x]", self.shuffled(self.h, self.h), self.shuffled(self.w, self.w)),
        };
        let data = self.generator.data(element, count);
        let (place, value) = (format!("{}[{place}]", self.buffer("out", element, count, &data)), self.value(element));
        let value = if self.generator.one_in(3) { self.generator.sum(&place, &value, element) } else { value };
        let guard =
            if self.generator.rng.bool() { format!("if ({}) ", self.generator.condition(0)) } else { String::new() };
        self.lines.push(format!("{guard}{place} = {value};"));
    }

    /// Atomics in which all groups meet.
    fn global_atomic(&mut self) {
        let (element, length) = (self.generator.pick(&[Type::INT, Type::UINT]), self.generator.pick(&[1, 1, 3, 40]));
        let index = self.any_index(length);
        if self.generator.one_in(3) {
            // Whoever gets a ticket, the same tickets are given out.
            let [counters, checks] = [(); 2].map(|()| self.buffer("bins", Type::UINT, length, "uniform(0, 100)"));
            let (guard, ticket) = (self.generator.condition(0), self.generator.fresh("ticket"));
            return self.lines.extend([
                format!("if ({guard}) {{"),
                format!("uint {ticket} = atomic_inc(&{counters}[{index}]);"),
                format!("atomic_add(&{checks}[{index}], {ticket} * {ticket});"),
                "}".to_owned(),
            ]);
        }
        let (bins, operations) = (self.buffer("bins", element, length, "random"), self.generator.pick(&COMMUTING));
        self.fold(&format!("{bins}[{index}]"), element, operations);
    }
}

fn atomic(operation: &str, place: &str, operands: &str) -> String {
    match operation {
        "inc" | "dec" => format!("atomic_{operation}(&{place})"),
        _ => format!("atomic_{operation}(&{place}, {operands})"),
    }
}
