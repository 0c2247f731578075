//! A buffer on the host, of which only the parts that are used need come from the GPU and go back.

use std::ops::Range;

const PAGE: usize = 64 << 10;
/// After so many single pages, the rest of a buffer is fetched at once.
const FEW_PAGES: usize = 4;

/// A buffer's bytes. Those that are on the GPU are fetched only when they are needed.
#[derive(Debug, Default)]
pub struct HostBuffer {
    pub bytes: Vec<u8>,
    /// The pages that have been fetched, unless all are here.
    pages: Option<Vec<usize>>,
    /// From the first byte that was changed to the last.
    pub(super) changed: Option<Range<usize>>,
    /// For each byte at which a store that may race begins, who made the last.
    pub(super) writers: Vec<u32>,
    /// The highest of those. A later run numbers its work-items on from it, and so need not clear them.
    pub(super) last_writer: u32,
}

impl HostBuffer {
    pub fn whole(bytes: Vec<u8>) -> HostBuffer {
        HostBuffer { bytes, ..HostBuffer::default() }
    }

    /// `room` is as long as the buffer.
    pub fn on_demand(room: Vec<u8>) -> HostBuffer {
        HostBuffer { pages: Some(vec![]), ..HostBuffer::whole(room) }
    }

    fn page(&self, page: usize) -> Range<usize> {
        page * PAGE..self.bytes.len().min((page + 1) * PAGE)
    }

    /// The bytes to be written back. After that the buffer is ready for another run.
    pub fn take_changes(&mut self) -> Vec<Range<usize>> {
        let Some(changed) = self.changed.take() else { return vec![] };
        let Some(pages) = &self.pages else { return vec![changed] };
        let part = |page: Range<usize>| page.start.max(changed.start)..page.end.min(changed.end);
        pages.iter().map(|&page| part(self.page(page))).filter(|part| !part.is_empty()).collect()
    }

    /// Makes sure that the bytes at these places are here.
    pub(super) fn bring(&mut self, places: impl Iterator<Item = usize>, mut fetch: impl FnMut(usize, &mut [u8])) {
        let (len, mut last_page) = (self.bytes.len(), usize::MAX);
        for at in places.filter(|&at| at < len) {
            if self.pages.is_none() {
                return;
            }
            if std::mem::replace(&mut last_page, at / PAGE) != at / PAGE {
                self.fetch(at, &mut fetch);
            }
        }
    }

    fn fetch(&mut self, at: usize, mut fetch: impl FnMut(usize, &mut [u8])) {
        let Some(pages) = self.pages.take_if(|pages| !pages.contains(&(at / PAGE))) else { return };
        if pages.len() < FEW_PAGES && self.bytes.len() > PAGE {
            let page = self.page(at / PAGE);
            fetch(page.start, &mut self.bytes[page]);
            self.pages = Some([pages, vec![at / PAGE]].concat());
            return;
        }
        let kept: Vec<_> = pages.iter().map(|&page| (self.page(page), self.bytes[self.page(page)].to_vec())).collect();
        fetch(0, &mut self.bytes);
        kept.into_iter().for_each(|(page, bytes)| self.bytes[page].copy_from_slice(&bytes));
    }
}
