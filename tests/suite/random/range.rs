//! The range of a random kernel's launch, and the code that finds a work-item's place in it.
//!
//! The kernel sees a grid of `w` by `h`, with `x` and `y` inside it, `i = y * w + x`, and `o` as its own element.

use super::generator::Generator;

pub struct Range {
    pub w: i64,
    pub h: i64,
    /// The outputs' row width.
    pub pitch: i64,
    /// The extents and the offset, as a file test spells them.
    pub extents: String,
    pub offset: String,
    pub prologue: String,
}

impl Generator {
    pub fn range(&mut self) -> Range {
        let (dimensions, is_aligned) = (self.pick(&[1, 1, 2, 2, 2, 3]), self.one_in(3));
        let w = self.rng.i64(1..if dimensions == 1 { 300 } else { 40 });
        // Rows of whole texels take other routes than ragged ones.
        let w = if is_aligned { (w + 15) / 16 * 16 } else { w };
        let rows = if dimensions == 1 { 1 } else { self.rng.i64(1..if dimensions == 2 { 9 } else { 4 }) };
        let slices = if dimensions == 3 { self.rng.i64(1..4) } else { 1 };
        let [left, top, spare, padding] =
            [w, rows, 9, 9].map(|limit| if self.one_in(4) { self.rng.i64(0..limit) } else { 0 });
        let y = match dimensions {
            1 => "0".to_owned(),
            2 => "get_global_id(1)".to_owned(),
            _ => format!("get_global_id(2) * {rows} + get_global_id(1)"),
        };
        let guard = if spare > 0 { "\n    if (x >= w) return;" } else { "" };
        Range {
            w,
            h: rows * slices,
            pitch: w + padding,
            extents: format!("{:?}", &[w - left + spare, rows - top, slices][..dimensions]),
            offset: format!("{:?}", [left, top]),
            prologue: format!("const int x = get_global_id(0), y = {y}, i = y * w + x, o = y * pitch + x;{guard}"),
        }
    }
}
