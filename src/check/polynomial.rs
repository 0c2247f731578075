//! An index as a polynomial, in which different spellings of one address come out equal.
//!
//! The arithmetic is modulo 2^32, like the index's own, so the expansion is exact however anything overflows.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::quotient::{Respelling, respell};
use crate::ir::{Binary, Graph, Input, Op, Query, Schedule, Type, Unary, Uniformity, Value};

/// Anything longer or deeper than these stays an atom, which can only make the checker refuse.
const MAX_TERMS: usize = 64;
const MAX_DEPTH: u32 = 200;

/// Each term's atoms, sorted, with its factor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(BTreeMap<Vec<Value>, i32>);

impl Polynomial {
    fn term(atoms: Vec<Value>, factor: i32) -> Polynomial {
        let mut polynomial = Polynomial::default();
        polynomial.add_term(atoms, factor);
        polynomial
    }

    fn add_term(&mut self, atoms: Vec<Value>, factor: i32) {
        let sum = self.0.remove(&atoms).unwrap_or(0).wrapping_add(factor);
        if sum != 0 {
            self.0.insert(atoms, sum);
        }
    }

    fn plus(mut self, other: &Polynomial, sign: i32) -> Polynomial {
        other.0.iter().for_each(|(atoms, factor)| self.add_term(atoms.clone(), factor.wrapping_mul(sign)));
        self
    }

    fn times(&self, other: &Polynomial) -> Polynomial {
        let mut product = Polynomial::default();
        for ((ours, own), (theirs, factor)) in self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b))) {
            let mut atoms = [ours.as_slice(), theirs].concat();
            atoms.sort_unstable();
            product.add_term(atoms, own.wrapping_mul(*factor));
        }
        product
    }

    pub fn is_multiple_of(&self, number: i32) -> bool {
        self.0.values().all(|factor| factor % number == 0)
    }

    pub fn divided(&self, divisor: i32) -> Polynomial {
        Polynomial(self.0.iter().map(|(atoms, factor)| (atoms.clone(), factor / divisor)).collect())
    }

    pub fn as_constant(&self) -> Option<i32> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }

    pub fn atoms(&self) -> impl Iterator<Item = Value> {
        self.0.keys().flatten().copied()
    }

    /// The terms' atoms.
    pub fn products(&self) -> impl Iterator<Item = &[Value]> {
        self.0.keys().map(Vec::as_slice)
    }

    pub fn build(&self, graph: &mut Graph) -> Value {
        let mut sum = graph.int(0);
        for (atoms, &factor) in &self.0 {
            let mut product = graph.int(factor);
            for &atom in atoms {
                let atom = if graph.ty(atom) == Type::I64 { graph.unary(Unary::Narrow, atom) } else { atom };
                product = graph.binary(Binary::Mul, product, atom);
            }
            sum = graph.binary(Binary::Add, sum, product);
        }
        sum
    }
}

/// A polynomial, sorted by what varies between work-items.
#[derive(Default)]
pub struct Affine {
    /// The factor of each global id, which is the same for all work-items.
    pub strides: [Polynomial; 3],
    pub rest: Polynomial,
}

/// How far divisions are taken apart. Each level does what the one before does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Divisions {
    Atoms,
    /// `n % d` is `n - d * (n / d)`. That can cancel a quotient, but it hides the remainder's range.
    OpenRemainders,
    /// Nested quotients are respelled, which holds only under [`Expander::premise`].
    MergeQuotients,
}

/// Expands the values of one kernel. It adds nodes to the kernel's graph.
pub struct Expander<'a> {
    pub graph: &'a mut Graph,
    uniformity: Uniformity,
    known: FxHashMap<Value, Polynomial>,
    guard: Value,
    divisions: Divisions,
    /// What the last expansion takes for granted.
    pub premise: Value,
}

impl<'a> Expander<'a> {
    pub fn new(graph: &'a mut Graph, schedule: &Schedule) -> Expander<'a> {
        let (uniformity, guard) = (Uniformity::of(graph, schedule), graph.bool(true));
        Expander { graph, uniformity, known: FxHashMap::default(), guard, divisions: Divisions::Atoms, premise: guard }
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.uniformity.is_uniform(self.graph, value)
    }

    /// A value, as it is where `guard` holds.
    pub fn affine(&mut self, value: Value, guard: Value, divisions: Divisions) -> Affine {
        if (guard, divisions) != (self.guard, self.divisions) || divisions == Divisions::MergeQuotients {
            (self.guard, self.divisions, self.premise) = (guard, divisions, self.graph.bool(true));
            self.known.clear();
        }
        let mut affine = Affine::default();
        for (atoms, factor) in self.expand(value, 0).0 {
            let (uniform, varying): (Vec<Value>, Vec<Value>) = atoms.iter().partition(|&&atom| self.is_uniform(atom));
            match varying.iter().map(|&atom| self.graph[atom].op).collect::<Vec<_>>()[..] {
                [Op::Input(Input::WorkItem(Query::GlobalId, axis))] => {
                    affine.strides[usize::from(axis)].add_term(uniform, factor);
                }
                _ => affine.rest.add_term(atoms, factor),
            }
        }
        affine
    }

    fn expand(&mut self, value: Value, depth: u32) -> Polynomial {
        if let Some(known) = self.known.get(&value) {
            return known.clone();
        }
        let expanded = if depth < MAX_DEPTH { self.operation(value, depth + 1) } else { None };
        let is_small = |sum: &Polynomial| sum.0.len() <= MAX_TERMS && sum.products().all(|atoms| atoms.len() <= 8);
        let polynomial = expanded.filter(is_small).unwrap_or_else(|| Polynomial::term(vec![value], 1));
        self.known.insert(value, polynomial.clone());
        polynomial
    }

    fn operation(&mut self, value: Value, depth: u32) -> Option<Polynomial> {
        let [a, b, c, _] = self.graph[value].args;
        let opens = self.divisions >= Divisions::OpenRemainders;
        Some(match self.graph[value].op {
            Op::Const(_, bits) => Polynomial::term(vec![], bits as i32),
            Op::Unary(Unary::Narrow | Unary::ExtendS | Unary::ExtendU) => self.expand(a, depth),
            Op::Binary(Binary::Add) => self.expand(a, depth).plus(&self.expand(b, depth), 1),
            Op::Binary(Binary::Sub) => self.expand(a, depth).plus(&self.expand(b, depth), -1),
            Op::Binary(Binary::Mul) => self.expand(a, depth).times(&self.expand(b, depth)),
            Op::Binary(Binary::Xor) if self.graph.as_int(b) == Some(-1) => {
                Polynomial::term(vec![], -1).plus(&self.expand(a, depth), -1)
            }
            Op::Binary(Binary::Shl) => {
                let one = self.graph.constant(self.graph.ty(a), 1);
                let power = self.graph.binary(Binary::Shl, one, b);
                self.expand(a, depth).times(&Polynomial::term(vec![power], 1))
            }
            Op::Binary(op @ (Binary::RemS | Binary::RemU)) if opens => {
                let quotient = self.graph.binary(if op.is_signed() { Binary::DivS } else { Binary::DivU }, a, b);
                self.expand(a, depth).plus(&self.expand(quotient, depth).times(&self.expand(b, depth)), -1)
            }
            Op::Binary(Binary::And) if opens => self.masked(a, self.graph.as_int(b)?, depth)?,
            Op::Binary(Binary::DivS | Binary::DivU | Binary::ShrU) if self.divisions == Divisions::MergeQuotients => {
                let Respelling { value, premise } = respell(self.graph, value)?;
                self.premise = self.graph.and(self.premise, premise);
                self.expand(value, depth)
            }
            Op::Select => match self.graph.implied(self.guard, true, a) {
                Some(truth) => self.expand(if truth { b } else { c }, depth),
                None if self.graph.as_const(b).is_some() && self.graph.as_const(c).is_some() => return None,
                None => {
                    let otherwise = self.expand(c, depth);
                    let change = self.expand(b, depth).plus(&otherwise, -1);
                    if !change.0.is_empty() && (self.is_uniform(value) || !self.is_uniform(a)) {
                        return None;
                    }
                    otherwise.plus(&change.times(&Polynomial::term(vec![self.graph.bool_to_int(a)], 1)), 1)
                }
            },
            _ => return None,
        })
    }

    /// `number & mask`, for a mask of all the bits below some place, or of all the others.
    fn masked(&mut self, number: Value, mask: i64, depth: u32) -> Option<Polynomial> {
        let low = if mask < 0 { !mask } else { mask };
        if low & low.wrapping_add(1) != 0 {
            return None;
        }
        let quotient = self.graph.binary_int(Binary::ShrU, number, low.count_ones());
        let high = self.expand(quotient, depth).times(&Polynomial::term(vec![], low.wrapping_add(1) as i32));
        Some(if mask < 0 { high } else { self.expand(number, depth).plus(&high, -1) })
    }
}
