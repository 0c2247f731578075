//! Decides how one tile of a stream's outputs is drawn: by which fragments, and whether by way of temporaries.

use super::layouts::Layouts;
use super::{bands, edges, groups, jam};
use crate::diagnostic::Diagnostic;
use crate::ir::Interval;
use crate::plan::{Rect, Step, Surface};
use crate::profile::Profile;
use crate::translate::split::{Fragment, Splitter};
use crate::translate::stream::Stream;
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
        let ([columns, rows], [across, texels]) = (stream.grid.bounds(&layout), stream.grid.group(layout.texel_bytes));
        let (columns, own) = (columns.floor_div(across.into()), layout.rows_of(tile));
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
    /// Every pass sees the buffers as they were when the launch began, so the second kind wait until the end, and a
    /// target gives way to a temporary if it is among what each of the launch's drawings has `sampled`.
    pub fn steps(
        mut self,
        sampled: &[Surface],
        splitter: &mut Splitter,
        context: &Context,
    ) -> Result<[Vec<Step>; 2], Diagnostic> {
        let (own_reads, targets) = (self.sampled(), self.fragment.targets.clone());
        let is_direct = matches!(self.manner, Manner::Plain | Manner::Interior(_));
        for target in self.fragment.targets.iter_mut().filter(|target| !is_direct || sampled.contains(target)) {
            *target = splitter.fresh_temporary(self.fragment.size);
        }
        let (first, temporaries) = (self.fragment.region, self.fragment.targets.clone());
        let moved = targets
            .iter()
            .copied()
            .zip(temporaries.iter().copied())
            .enumerate()
            .filter(|(_, (own, fresh))| own != fresh);
        let copy = |(to, from), region, down| Step::Copy { from, to, region, down };
        let home =
            |(own, fresh)| if first == self.whole { Step::Swap(own, fresh) } else { copy((own, fresh), first, 0) };

        let (mut fragments, mut commits) = (vec![self.fragment], vec![]);
        match self.manner {
            Manner::Plain => commits.extend(moved.map(|(_, pair)| home(pair))),
            Manner::Interior(mut interior) => {
                let frame = edges::frame(first, interior.region);
                for (index, pair @ (own, fresh)) in moved {
                    let is_only_reader =
                        own_reads.contains(&own) && sampled.iter().filter(|&&read| read == own).count() == 1;
                    if is_only_reader && !interior.sampled().contains(&own) {
                        commits.extend(frame.map(|side| copy(pair, side, 0)));
                    } else {
                        interior.targets[index] = fresh;
                        commits.push(home(pair));
                    }
                }
                // The sides keep the whole region's graph, to share a shader. They may read what the interior draws over.
                fragments = frame.map(|region| Fragment { region, ..fragments[0].clone() }).into();
                fragments.push(*interior);
            }
            Manner::Bands => commits.extend(moved.map(|(index, pair)| {
                let outputs = targets.len() / self.region.height.div_ceil(first.height) as usize;
                let down = (index / outputs) as u32 * first.height;
                copy(pair, Rect { height: first.height.min(self.region.height - down), ..first }, down)
            })),
            Manner::Groups(texels) => {
                for (own, fresh) in targets.iter().step_by(texels as usize).zip(temporaries.chunks(texels as usize)) {
                    let size = [self.whole.width, self.whole.height];
                    commits.extend(splitter.steps(groups::interleave(
                        fresh,
                        *own,
                        self.region,
                        size,
                        context.profile.dialect,
                    ))?);
                }
            }
        }
        let mut steps = vec![];
        for mut fragment in fragments {
            splitter.tabulate(&mut fragment, &mut steps)?;
            steps.extend(splitter.steps(fragment)?);
        }
        Ok([steps, commits])
    }
}
