//! Whole parts that a sound GPU may take either way, and a walk through all the ways.
//!
//! An integer is divided by estimating each digit and correcting it. The result is the same whichever way an estimate
//! falls, but bounds cannot show that: they only grow, until nothing is known.

use super::floats::Bounds;

/// A fragment with more than this many is not worth computing in every way.
const MOST_CALLS: usize = 10;

#[derive(Default)]
pub struct CloseCalls {
    /// How many the fragment in hand has met.
    met: usize,
    /// Whether each is to go up. `None` leaves them open.
    ways: Option<Vec<bool>>,
}

impl CloseCalls {
    /// What to take the whole part of, in place of `x`.
    pub fn decide(&mut self, x: Bounds) -> Bounds {
        if x.lo < 0.0 || x.hi.floor() - x.lo.floor() != 1.0 {
            return x;
        }
        self.met += 1;
        let Some(ways) = &mut self.ways else { return x };
        if ways.len() < self.met {
            ways.push(false);
        }
        let end = if ways[self.met - 1] { x.hi } else { x.lo };
        Bounds { lo: end, hi: end }
    }

    pub fn were_met(&self) -> bool {
        self.met > 0
    }

    pub fn are_too_many(&self) -> bool {
        self.met > MOST_CALLS
    }

    /// Goes on to a way that the fragment has not been computed in, if one is left.
    pub fn next_way(&mut self) -> bool {
        self.met = 0;
        let Some(ways) = &mut self.ways else {
            self.ways = Some(Vec::new());
            return true;
        };
        let Some(last_down) = ways.iter().rposition(|&is_up| !is_up) else { return false };
        ways.truncate(last_down);
        ways.push(true);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::{Bounds, CloseCalls};

    #[test]
    fn each_way_comes_once_though_one_call_may_bring_another() {
        let (mut calls, mut seen) = (CloseCalls::default(), Vec::new());
        while calls.next_way() {
            let mut whole = |centre| calls.decide(Bounds::around(centre, 0.1)).lo.floor();
            let first = whole(3.0);
            seen.push([first, whole(if first == 2.0 { 7.0 } else { 7.5 })]);
        }
        assert_eq!(seen, [[2.0, 6.0], [2.0, 7.0], [3.0, 7.0]]);
    }
}
