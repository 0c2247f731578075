//! An array that a group shares: in a `local` variable, in a `local` argument, or in its part of a buffer.

use super::Kernel;
use super::rule::Rule;
use crate::random::generator::Type;

/// Stands for the index in an element's text.
const INDEX: &str = "INDEX";

#[derive(Clone)]
pub struct Array {
    pub element: Type,
    /// It has this many elements for each work-item, and fewer than a group's worth to spare.
    pub each: i64,
    pub length: i64,
    pub is_global: bool,
    text: String,
}

impl Array {
    pub fn at(&self, index: &str) -> String {
        self.text.replace(INDEX, index)
    }

    pub fn takes_atomics(&self) -> bool {
        [Type::INT, Type::UINT].contains(&self.element)
    }
}

impl Kernel {
    /// Every element has a value after the next barrier, and is left alone until then.
    pub(super) fn add_array(&mut self) {
        let (element, each) = (self.generator.small_type(), self.generator.pick(&[1, 1, 1, 2, 2, 3]));
        let length = each * self.w + self.generator.pick(&[0, 0, 0, 1, 2, 4]).min(self.w - 1);
        let (kind, name) = (self.generator.rng.u32(..8), self.generator.fresh("shared"));
        let text = match kind {
            0 => {
                let data = self.generator.data(element, length * self.h);
                format!("{}[y * {length} + ({INDEX})]", self.buffer("shared", element, length * self.h, &data))
            }
            1 | 2 => {
                let bytes = length * (element.scalar.size * element.width.next_power_of_two()) as i64;
                self.signature.pass(&format!("local {element} *{name}"), &format!("local({bytes})"));
                format!("{name}[{INDEX}]")
            }
            3 => {
                let columns = self.generator.rng.i64(2..=8);
                self.declarations.push(format!("local {element} {name}[{}][{columns} + 1];", length / columns + 1));
                format!("{name}[({INDEX}) / {columns}][({INDEX}) % {columns}]")
            }
            _ => {
                self.declarations.push(format!("local {element} {name}[{length}];"));
                format!("{name}[{INDEX}]")
            }
        };
        let array = Array { element, each, length, is_global: kind == 0, text };
        if !array.is_global {
            self.fill(&array);
        }
        self.arrays.push(array);
        self.rules.push(Rule::Untouched);
    }

    fn fill(&mut self, array: &Array) {
        let input = self.generator.name(|name| name.text.starts_with("in")).expect("every kernel has an input");
        let source =
            self.generator.convert(format!("{}[y * w + {INDEX}]", input.text), input.value_type, array.element);
        let source = if self.generator.one_in(6) { self.generator.leaf(array.element) } else { source };
        let copy = |index: &str| format!("{} = {};", array.at(index), source.replace(INDEX, index));
        let (Array { each, length, .. }, k) = (array, self.generator.fresh("k"));
        match self.generator.rng.u32(..8) {
            0 => self.lines.push(format!("if (x == 0) for (int {k} = 0; {k} < {length}; {k}++) {}", copy(&k))),
            1..4 => self.lines.push(format!("for (int {k} = x; {k} < {length}; {k} += w) {}", copy(&k))),
            _ => {
                let owned = self.owned_slots(*each);
                self.lines.extend((0..*each).map(|slot| copy(&owned.index(&slot.to_string()))));
                if *length > each * self.w {
                    self.lines.push(format!(
                        "if (x < {}) {}",
                        length - each * self.w,
                        copy(&format!("{each} * w + x"))
                    ));
                }
            }
        }
    }

    /// Shows what is left in an array that may be read.
    pub(super) fn read_out(&mut self, index: usize) {
        let array = self.arrays[index].clone();
        let (Array { element, each, length, .. }, k) = (&array, self.generator.fresh("k"));
        match self.generator.rng.u32(..6) {
            0 | 1 => {
                let data = self.generator.data(*element, length * self.h);
                let out = self.buffer("out", *element, length * self.h, &data);
                let copy = format!("{out}[y * {length} + {k}] = {};", array.at(&k));
                self.lines.push(format!("for (int {k} = x; {k} < {length}; {k} += w) {copy}"));
            }
            2 => {
                let data = self.generator.data(*element, self.h);
                let (out, speaker) = (self.buffer("out", *element, self.h, &data), self.generator.rng.i64(0..self.w));
                self.lines.push(format!("if (x == {speaker}) {out}[y] = {};", array.at("0")));
                self.read_anywhere(&array);
            }
            _ => {
                let owned = self.owned_slots(*each);
                (0..*each).for_each(|slot| self.absorb(&array.at(&owned.index(&slot.to_string())), *element));
                self.read_anywhere(&array);
            }
        }
    }
}
