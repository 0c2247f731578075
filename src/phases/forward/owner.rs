//! Solves the address of a store to `local` memory for the local ids of the work-item that makes it.
//!
//! For `tile[y][x + 1]` in a `float tile[16][18]`, and a load at the byte `t`:
//!
//! ```text
//! 18 * y + x + 1 = t / 4
//!      y         = t / 4 / 18
//! ```
//!
//! The answer stays a list of such equations. Putting them into a sum like `w * y + x` cancels far more than putting in
//! a quotient and a remainder would.

use crate::ir::{Binary, Graph, Interval, Linear, Store, Type, Value};
use crate::phases::probe::for_each_local_id;
use crate::plan::NdRange;

#[derive(Default)]
pub struct Owner {
    /// In the order in which they are put in. Each may have the unknowns of later ones.
    pub equations: Vec<Equation>,
    /// Each unknown, with the values that it has among the work-items that may store.
    pub bounds: Vec<(Value, Interval)>,
    /// Every address is `first` and some multiple of `stride`.
    pub stride: i64,
    pub first: i64,
}

/// `sum = right`, which gives `unknown`.
#[derive(Clone)]
pub struct Equation {
    pub unknown: Value,
    pub sum: Linear,
    pub right: Right,
}

/// `start`, and then for each step `floor((so far - bias) / divisor)`.
#[derive(Clone)]
pub struct Right {
    pub start: Start,
    pub steps: Vec<(i64, i64)>,
}

#[derive(Clone, Copy)]
pub enum Start {
    Zero,
    Address,
    /// `divisor * quotient + remainder`, for two unknowns of the address.
    Dividend {
        quotient: Value,
        remainder: Value,
        divisor: i64,
    },
}

impl Right {
    fn divided(&self, bias: i64, divisor: i64) -> Right {
        Right { start: self.start, steps: [&self.steps[..], &[(bias, divisor)]].concat() }
    }

    /// `start` is the value of [`Start`].
    pub fn build(&self, graph: &mut Graph, start: Value) -> Value {
        self.steps.iter().fold(start, |so_far, &(bias, divisor)| {
            let above = graph.binary_int(Binary::Sub, so_far, bias);
            graph.floor_div(above, divisor)
        })
    }
}

struct Solver<'a> {
    graph: &'a Graph,
    range: NdRange,
    may_store: &'a [bool],
    owner: Owner,
}

impl Owner {
    /// `may_store` has an entry for each work-item of a group. `None` unless each address has at most one solution.
    pub fn solve(
        graph: &Graph,
        range: NdRange,
        store: Store,
        may_store: &[bool],
        local_ids: [Value; 3],
    ) -> Option<Owner> {
        let mut solver = Solver { graph, range, may_store, owner: Owner::default() };
        let address = solver.without_fixed_terms(Linear::of(graph, store.offset))?;
        let right = Right { start: Start::Address, steps: vec![] };
        let stride = address.stride();
        (solver.owner.stride, solver.owner.first) = (stride, address.constant);

        // `in[4 * g + 1]` comes out simplest from the whole address, and `4 * g + 1` from its elements.
        let width = i64::from(store.width.bytes());
        if let Some(&(unknown, _)) = address.terms.iter().find(|term| term.1.abs() == stride)
            && stride > width
            && stride % width == 0
        {
            let (sum, right) = (address.split(width).0, right.divided(0, width));
            solver.owner.equations.push(Equation { unknown, sum, right });
        }
        solver.solve(address.clone(), right)?;

        let (mut unknowns, _) = address.partition(|atom| !local_ids.contains(&atom));
        while let Some((atom, _)) = unknowns.terms.pop() {
            let (number, divisor, _) = graph.as_quotient(atom).or(graph.as_remainder(atom))?;
            let is_other = |&(other, _): &(Value, i64)| {
                let half = if graph.as_quotient(atom).is_some() {
                    graph.as_remainder(other)
                } else {
                    graph.as_quotient(other)
                };
                half.is_some_and(|half| (half.0, half.1) == (number, divisor))
            };
            let (other, _) = unknowns.terms.remove(unknowns.terms.iter().position(is_other)?);
            let (quotient, remainder) = if graph.as_quotient(atom).is_some() { (atom, other) } else { (other, atom) };
            let dividend = solver.without_fixed_terms(Linear::of(graph, number))?;
            let is_new = |&(id, _): &(Value, i64)| local_ids.contains(&id) && !solver.is_solved(id);
            if !dividend.terms.iter().all(is_new) || dividend.stride() != 1 || graph.signed(number).lo < 0 {
                return None;
            }
            solver.owner.bounds.push((remainder, Interval::new(0, divisor - 1)));
            solver.solve(dividend, Right { start: Start::Dividend { quotient, remainder, divisor }, steps: vec![] })?;
        }
        for id in local_ids.into_iter().filter(|&id| graph.is_id(id)) {
            solver.without_fixed_terms(Linear::atom(id))?;
        }
        Some(solver.owner)
    }
}

impl Solver<'_> {
    fn is_solved(&self, atom: Value) -> bool {
        self.owner.equations.iter().any(|equation| equation.unknown == atom)
    }

    /// The values that something has among the work-items that may store, if their local ids alone decide it.
    fn bounds(&self, atom: Value) -> Option<Interval> {
        let all = for_each_local_id(self.graph, self.range, atom).into_iter().zip(self.may_store);
        let point = |bits: u64| Interval::point(Type::I32.sign_extend(bits));
        let values: Option<Vec<Interval>> =
            all.filter(|(_, stores)| **stores).map(|(bits, _)| bits.map(point)).collect();
        values?.into_iter().reduce(Interval::hull)
    }

    /// Under `if (x == 0)`, `x` is no unknown.
    fn without_fixed_terms(&mut self, sum: Linear) -> Option<Linear> {
        let mut rest = Linear::constant(sum.constant);
        for (atom, factor) in sum.terms {
            let bounds = self.bounds(atom)?;
            if bounds.spread() > 0 {
                rest.add_term(atom, factor);
                continue;
            }
            rest = rest.offset(factor * bounds.lo as i64);
            // Anything but an id must still be computed, to see whether the guard holds.
            if self.graph.is_id(atom) && !self.is_solved(atom) {
                let (sum, right) =
                    (Linear::atom(atom).offset(-bounds.lo as i64), Right { start: Start::Zero, steps: vec![] });
                self.owner.equations.push(Equation { unknown: atom, sum, right });
            }
        }
        Some(rest)
    }

    /// Takes the unknowns off a sum like the digits of a number, from the finest on.
    fn solve(&mut self, mut sum: Linear, mut right: Right) -> Option<()> {
        while !sum.terms.is_empty() {
            let unit = sum.stride();
            (sum, right) = (sum.split(unit).0, right.divided(0, unit));
            let &(unknown, sign) = sum.terms.iter().find(|term| term.1.abs() == 1)?;
            let bounds = self.bounds(unknown)?;
            self.owner.bounds.push((unknown, bounds));
            self.owner.equations.push(Equation { unknown, sum: sum.clone(), right: right.clone() });

            let (coarse, _) = sum.partition(|atom| atom != unknown);
            let (fine, radix) = (bounds.scaled(sign).plus(Interval::point(sum.constant)), coarse.stride());
            if coarse.terms.is_empty() {
                break;
            }
            if fine.spread() >= radix.into() {
                return None;
            }
            // If the digit never carries, the plain quotient will do, which is the same for a tile and its halo.
            let carries = fine.floor_div(radix.into());
            let (bias, carry) = if carries.spread() == 0 { (0, carries.lo as i64) } else { (fine.lo as i64, 0) };
            (sum, right) = (coarse.split(radix).0.offset(carry), right.divided(bias, radix));
        }
        Some(())
    }
}
