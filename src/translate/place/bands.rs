//! Gives a fragment the work-items of several rows, where the device has outputs to spare and a loop reads the same
//! texels for all of them. In a matrix product that makes blocks of 4 x 4, with a third of the fetches.
//!
//! The region is cut into bands, one above the other. A fragment computes the same place in each, into a temporary for
//! each, and those are then copied where they belong.

use super::jam;
use super::layouts::Layouts;
use crate::plan::Rect;
use crate::translate::split::Fragment;
use crate::translate::stream::Stream;
use crate::translate::{Context, cost};

/// More would not fit a processor's registers.
const BANDS: u32 = 4;
/// With fewer fragments than this, some of a GPU would be idle.
const FEWEST_FRAGMENTS: u64 = 1024;
/// The weight of copying a texel.
const COPYING: u64 = 16;

/// A fragment whose targets are those of `plain` for the first band, then again for the second, and so on. `None` if
/// it would not be much quicker.
pub fn banded(stream: &Stream, tile: u32, plain: &Fragment, layouts: &Layouts, context: &Context) -> Option<Fragment> {
    let profile = context.profile;
    let bands = BANDS.min(profile.outputs / stream.outputs.len() as u32).min(plain.region.height);
    let region = Rect { height: plain.region.height.div_ceil(bands.max(1)), ..plain.region };
    let work = |fragment: &Fragment| cost::work(&fragment.graph, &fragment.schedule(), profile.dialect);
    let is_long = || work(plain).saturating_mul(plain.region.area()) > cost::WORTH_TUNING;
    if bands < 2 || region.area() < FEWEST_FRAGMENTS || !stream.has_loops() || !is_long() {
        return None;
    }
    let banded = jam::fragment(stream, tile, region, plain.region.height.div_ceil(region.height), layouts, context);
    let each =
        work(&banded) / (banded.targets.len() / plain.targets.len()) as u64 + COPYING * plain.targets.len() as u64;
    (5 * each <= 4 * work(plain)).then_some(banded)
}
