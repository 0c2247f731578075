//! Witnesses that the GPU sets, and copies aside.
//!
//! 1. The witness is set to the sentinel.
//! 2. It is copied to both texels of a row of a *page*, a small texture. That ends the job of step 1.
//! 3. The piece is drawn.
//! 4. The witness is copied to the row's first texel again.
//!
//! If step 1 or 2 was lost, the row does not end with the sentinel. If step 3 or 4 was, it begins with it.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{Moment, last_texel, new_sentinel};
use crate::gl::{Context, Fault, PixelMover, Texture};
use crate::plan::Rect;
use crate::profile::Dialect;

/// A page is one tile of VideoCore IV.
const PAGE_ROWS: u32 = 64;
/// With more pages than this unread, a draw waits for the oldest.
const MOST_PAGES: usize = 16;

struct Page {
    /// One texel.
    sentinel: Texture,
    sentinel_bytes: Vec<u8>,
    rows: Texture,
    used_rows: u32,
    /// That of its first row's first step.
    start: Moment,
    /// The rows whose four steps have been issued, oldest first, each with the moment of its draw.
    finished: Vec<(u32, Moment)>,
}

/// A witness between steps 2 and 4.
pub struct Witness {
    texel: Rect,
    /// Indexes [`ByGpu::pages`].
    page: usize,
    row: u32,
}

pub struct ByGpu {
    context: Rc<Context>,
    dialect: Dialect,
    mover: PixelMover,
    /// Those that have not been read, oldest first.
    pages: VecDeque<Page>,
    spare_pages: Vec<Page>,
}

impl ByGpu {
    pub fn new(context: Rc<Context>, dialect: Dialect) -> Self {
        let mover = PixelMover::new(Rc::clone(&context), dialect);
        ByGpu { context, dialect, mover, pages: VecDeque::new(), spare_pages: Vec::new() }
    }

    /// Steps 1 and 2. Each is taken for all the pieces at once, since a change of framebuffer starts a job.
    pub fn begin(&mut self, target: &Texture, pieces: &[Rect], now: Moment) -> Result<Vec<Witness>, Fault> {
        let mut witnesses = Vec::new();
        for texel in pieces.iter().copied().map(last_texel) {
            // A tiler loads and stores every tile between the texels of one job.
            if !witnesses.is_empty() {
                self.context.flush()?;
            }
            let (page, row) = self.take_row(now)?;
            self.mover.spread(&self.pages[page].sentinel, [0, 0], target, texel)?;
            witnesses.push(Witness { texel, page, row });
        }
        witnesses.iter().try_for_each(|witness| self.copy_aside(target, witness, 2))?;
        Ok(witnesses)
    }

    /// Step 4.
    pub fn end(&mut self, target: &Texture, witnesses: Vec<Witness>, now: Moment) -> Result<(), Fault> {
        for witness in witnesses {
            self.copy_aside(target, &witness, 1)?;
            self.pages[witness.page].finished.push((witness.row, now));
        }
        Ok(())
    }

    fn copy_aside(&mut self, target: &Texture, witness: &Witness, width: u32) -> Result<(), Fault> {
        let Witness { texel, page, row } = *witness;
        self.mover.spread(target, [texel.x, texel.y], &self.pages[page].rows, Rect { x: 0, y: row, width, height: 1 })
    }

    pub fn turn_page(&mut self) {
        if let Some(page) = self.pages.back_mut() {
            page.used_rows = PAGE_ROWS;
        }
    }

    pub fn is_full(&self) -> bool {
        self.pages.len() > MOST_PAGES
    }

    pub fn oldest(&self) -> Option<Moment> {
        self.pages.front().map(|page| page.start)
    }

    /// Returns the first moment at which the page shows that a job was lost.
    pub fn read_oldest(&mut self) -> Result<Option<Moment>, Fault> {
        let failure = self.pages.front().map(Page::first_failure).transpose()?.flatten();
        self.spare_pages.extend(self.pages.pop_front());
        self.spare_pages.truncate(MOST_PAGES);
        Ok(failure)
    }

    pub fn drop_from(&mut self, moment: Moment) {
        self.pages.retain(|page| page.start < moment);
        self.pages.iter_mut().for_each(|page| page.finished.retain(|&(_, drawn)| drawn < moment));
    }

    fn take_row(&mut self, now: Moment) -> Result<(usize, u32), Fault> {
        if self.pages.back().is_none_or(|page| page.used_rows == PAGE_ROWS) {
            let page = self.blank_page(now)?;
            self.pages.push_back(page);
        }
        let last = self.pages.len() - 1;
        self.pages[last].used_rows += 1;
        Ok((last, self.pages[last].used_rows - 1))
    }

    /// With a new sentinel, nothing that the page held before can pass for evidence.
    fn blank_page(&mut self, start: Moment) -> Result<Page, Fault> {
        let texture = |size| Texture::new(&self.context, self.dialect, size);
        let (sentinel, rows) = match self.spare_pages.pop() {
            Some(page) => (page.sentinel, page.rows),
            None => (texture([1, 1])?, texture([2, PAGE_ROWS])?),
        };
        let sentinel_bytes = new_sentinel(self.dialect);
        sentinel.write(sentinel.bounds(), &sentinel_bytes)?;
        Ok(Page { sentinel, sentinel_bytes, rows, used_rows: 0, start, finished: Vec::new() })
    }
}

impl Page {
    fn first_failure(&self) -> Result<Option<Moment>, Fault> {
        let Some(&(last, _)) = self.finished.last() else { return Ok(None) };
        let (texel_bytes, used) = (self.sentinel_bytes.len(), Rect::of_size([2, last + 1]));
        let mut bytes = vec![0; used.area() as usize * texel_bytes];
        self.rows.read(used, &mut bytes)?;
        let is_sentinel = Vec::from_iter(bytes.chunks(texel_bytes).map(|texel| texel == self.sentinel_bytes));
        let failure = |&(row, drawn): &(u32, Moment)| match is_sentinel[2 * row as usize..][..2] {
            [false, true] => None,
            [true, true] => Some(drawn),
            _ => Some(drawn - 1),
        };
        Ok(self.finished.iter().filter_map(failure).min())
    }
}
