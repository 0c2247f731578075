//! How far a launch has got, for another thread to show.

use std::sync::{Arc, Mutex, PoisonError};

use crate::plan::Step;

/// How far the latest launch has got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The passes drawn, with the fraction of the one in hand.
    pub drawn: f64,
    /// The passes that are certain to be drawn. Loops whose length depends on data may need more.
    pub planned: u64,
}

/// Follows a device's launches from any thread. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct ProgressMeter(Arc<Mutex<Progress>>);

impl ProgressMeter {
    /// Its present reading.
    pub fn read(&self) -> Progress {
        self.update(|_| {})
    }

    pub(super) fn start(&self, steps: &[Step]) {
        self.update(|progress| *progress = Progress { drawn: 0.0, planned: certain_passes(steps) });
    }

    /// `fraction` of the pass in hand is now drawn.
    pub(super) fn advance(&self, fraction: f64) {
        self.update(|progress| progress.drawn = progress.drawn.floor() + fraction);
    }

    fn update(&self, change: impl FnOnce(&mut Progress)) -> Progress {
        let mut progress = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut progress);
        *progress
    }
}

fn certain_passes(steps: &[Step]) -> u64 {
    let passes = |step: &Step| match step {
        Step::Draw(_) => 1,
        Step::Repeat { times, steps } => times.saturating_mul(certain_passes(steps)),
        _ => 0,
    };
    steps.iter().map(passes).fold(0, u64::saturating_add)
}
