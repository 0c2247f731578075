//! Decides how one tile of a stream's outputs is drawn: by which fragments, and whether by way of temporaries.

use super::layouts::Layouts;
use super::{bands, edges, groups, jam};
use crate::diagnostic::Diagnostic;
use crate::ir::Interval;
use crate::plan::{Rect, Step, Surface};
use crate::profile::{Dialect, Profile};
use crate::translate::split::{Fragment, Splitter};
use crate::translate::stream::{Group, Stream};
use crate::translate::{Context, cost};

pub struct Drawing {
    /// All of the tile.
    whole: Rect,
    /// The part of it that is written.
    region: Rect,
    fragment: Fragment,
    manner: Manner,
}

enum Manner {
    Plain,
    /// The fragment draws only the frame around this one.
    Interior(Box<Fragment>),
    Bands,
    /// Of so many texels.
    Groups(u32),
}

impl Drawing {
    /// `None` if the stream writes nothing in the tile.
    pub fn of_tile(stream: &Stream, tile: u32, layouts: &Layouts, context: &Context) -> Option<Drawing> {
        let layout = layouts.of_buffer(stream.outputs[0].buffer);
        let ([columns, rows], Group { elements, texels }) =
            (stream.grid.bounds(&layout), stream.grid.group(layout.texel_bytes));
        let (columns, own) = (columns.floor_div(elements.into()), layout.rows_of(tile));
        let rows = Some(rows.intersect(Interval::new(own.start, own.end - 1))).filter(|rows| !rows.is_empty())?;
        let [width, height] = [columns, rows].map(|side| side.spread() as u32 + 1);
        let (tight, whole) = (
            Rect { x: columns.lo as u32, y: rows.lo as u32 - own.start, width, height },
            Rect::of_size(layout.size_of(tile)),
        );

        let fragment = jam::fragment(stream, tile, tight, 1, layouts, context);
        if texels > 1 {
            let x = tight.x * texels;
            let region = Rect { x, width: (width * texels).min(whole.width - x), ..tight };
            return Some(Drawing { whole, region, fragment, manner: Manner::Groups(texels) });
        }
        if let Some(mut fragment) = bands::banded(stream, tile, &fragment, layouts, context) {
            fragment.size[1] = fragment.region.y + fragment.region.height;
            return Some(Drawing { whole, region: tight, fragment, manner: Manner::Bands });
        }
        let framed = |fragment: Fragment| {
            let interior = edges::interior(&fragment, context.profile);
            let manner = interior.map_or(Manner::Plain, |interior| Manner::Interior(interior.into()));
            Drawing { whole, region: fragment.region, fragment, manner }
        };
        let drawing = framed(fragment);
        // To draw all of a second texture and swap is quicker than to draw most of it and copy that back.
        let reads_itself = drawing.most().sampled().iter().any(|surface| drawing.fragment.targets.contains(surface));
        let widen = reads_itself && tight != whole && 2 * tight.area() >= whole.area();
        Some(if widen { framed(jam::fragment(stream, tile, whole, 1, layouts, context)) } else { drawing })
    }

    /// The fragment for most of the region.
    fn most(&self) -> &Fragment {
        if let Manner::Interior(interior) = &self.manner { interior } else { &self.fragment }
    }

    /// The likely weight of all its passes.
    pub fn work(&self, profile: &Profile) -> u64 {
        let interleaving = match self.manner {
            Manner::Groups(texels) => {
                let outputs = self.fragment.targets.len() as u64 / u64::from(texels);
                outputs * (cost::PASS + self.region.area() * u64::from(texels + 1) * cost::FETCH)
            }
            _ => 0,
        };
        self.most().work(profile).saturating_mul(self.fragment.region.area()).saturating_add(interleaving)
    }

    pub fn sampled(&self) -> Vec<Surface> {
        self.fragment.sampled()
    }

    /// Whether it writes every texel of a surface.
    pub fn fills(&self, surface: Surface) -> bool {
        self.fragment.targets.contains(&surface) && self.region == self.whole
    }

    /// The steps that draw it, and the steps that bring home what those drew into temporaries.
    ///
    /// Every pass sees the buffers as they were when the launch began. So the second kind wait until the end, and a
    /// target gives way to a temporary if it is in `sampled`, which lists each surface once for each drawing that reads it.
    pub fn steps(
        mut self,
        sampled: &[Surface],
        splitter: &mut Splitter,
        dialect: Dialect,
    ) -> Result<[Vec<Step>; 2], Diagnostic> {
        let mut detours = vec![];
        let is_direct = matches!(self.manner, Manner::Plain | Manner::Interior(_));
        for (index, target) in self.fragment.targets.iter_mut().enumerate() {
            if !is_direct || sampled.contains(target) {
                let temporary = splitter.fresh_temporary(self.fragment.size);
                detours.push(Detour { index, own: std::mem::replace(target, temporary), temporary });
            }
        }
        let commits = match self.manner {
            Manner::Plain => detours.iter().map(|detour| detour.finish(self.region, self.whole)).collect(),
            Manner::Interior(_) => detours.iter().flat_map(|detour| self.commit_framed(detour, sampled)).collect(),
            Manner::Bands => detours.iter().map(|detour| self.commit_band(detour)).collect(),
            Manner::Groups(texels) => {
                let groups = detours.chunks(texels as usize).map(|group| self.commit_group(group, splitter, dialect));
                groups.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect()
            }
        };
        let mut steps = vec![];
        for mut fragment in self.into_fragments() {
            splitter.tabulate(&mut fragment, &mut steps)?;
            steps.extend(splitter.steps(fragment)?);
        }
        Ok([steps, commits])
    }

    /// If nothing but the frame reads the target, the interior is drawn straight into it. Otherwise it takes the detour too.
    fn commit_framed(&mut self, detour: &Detour, sampled: &[Surface]) -> Vec<Step> {
        let readers = sampled.iter().filter(|&&surface| surface == detour.own).count();
        let is_only_reader = readers == 1 && self.sampled().contains(&detour.own);
        if let Manner::Interior(interior) = &mut self.manner {
            if is_only_reader && !interior.sampled().contains(&detour.own) {
                return edges::frame(self.region, interior.region).map(|side| detour.copy(side, 0)).into();
            }
            interior.targets[detour.index] = detour.temporary;
        }
        vec![detour.finish(self.region, self.whole)]
    }

    fn commit_band(&self, detour: &Detour) -> Step {
        let first = self.fragment.region;
        let outputs = self.fragment.targets.len() / self.region.height.div_ceil(first.height) as usize;
        let down = (detour.index / outputs) as u32 * first.height;
        detour.copy(Rect { height: first.height.min(self.region.height - down), ..first }, down)
    }

    fn commit_group(
        &self,
        group: &[Detour],
        splitter: &mut Splitter,
        dialect: Dialect,
    ) -> Result<Vec<Step>, Diagnostic> {
        let temporaries: Vec<Surface> = group.iter().map(|detour| detour.temporary).collect();
        let size = [self.whole.width, self.whole.height];
        splitter.steps(groups::interleave(&temporaries, group[0].own, self.region, size, dialect))
    }

    /// A frame comes first, since it may read what the interior draws over.
    fn into_fragments(self) -> Vec<Fragment> {
        let Manner::Interior(interior) = self.manner else { return vec![self.fragment] };
        // The sides keep the whole region's graph, so that they share a shader.
        let sides =
            edges::frame(self.region, interior.region).map(|region| Fragment { region, ..self.fragment.clone() });
        sides.into_iter().chain([*interior]).collect()
    }
}

/// One of a fragment's targets, and the temporary that is drawn in its place.
struct Detour {
    index: usize,
    own: Surface,
    temporary: Surface,
}

impl Detour {
    fn copy(&self, region: Rect, down: u32) -> Step {
        Step::Copy { from: self.temporary, to: self.own, region, down }
    }

    fn finish(&self, region: Rect, whole: Rect) -> Step {
        if region == whole { Step::Swap(self.own, self.temporary) } else { self.copy(region, 0) }
    }
}
