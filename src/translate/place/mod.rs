//! Places streams in textures: chooses each buffer's layout, and makes the fragments that fill each tile.

mod address;
mod bands;
mod jam;
mod layouts;
mod texels;

use super::Context;
use super::glsl::Literals;
use super::split::{Fragment, Splitter};
use super::stream::Stream;
use crate::diagnostic::Diagnostic;
use crate::ir::{Interval, bound_loops};
use crate::plan::{Binding, Layout, Plan, Rect, Step, Surface};
use layouts::Layouts;
pub use texels::{Surfaces, channels, regroup};

/// `fixed` has the layout that a buffer must have, if any.
pub fn plan(
    mut streams: Vec<Stream>,
    fixed: &[Option<Layout>],
    context: &Context,
    literals: &mut Literals,
) -> Result<Plan, Diagnostic> {
    let mut layouts = Layouts::of_outputs(&streams, fixed, context);
    for stream in &mut streams {
        address::ids_from_elements(stream, &layouts.of_buffer(stream.outputs[0].buffer));
    }
    layouts.choose_inputs(&streams, context)?;

    let mut fragments = vec![];
    for stream in &mut streams {
        stream.graph = bound_loops(std::mem::take(&mut stream.graph), &mut stream.cells);
        address::rows_and_columns(stream, &layouts, context);
        let tiles = layouts.of_buffer(stream.outputs[0].buffer).tiles();
        fragments.extend((0..tiles).filter_map(|tile| fill_tile(stream, tile, &layouts, context)));
    }

    let sampled: Vec<Surface> = fragments.iter().flat_map(|(fragment, _)| fragment.sampled()).collect();
    let bindings = (0..fixed.len()).map(|buffer| binding(buffer, &layouts, &fragments, &sampled)).collect();
    let mut splitter = Splitter::new(context, literals);
    let (mut steps, mut commits) = (vec![], vec![]);
    for (mut fragment, whole) in fragments {
        let (region, is_banded) = (fragment.region, fragment.region != whole);
        if is_banded {
            fragment.size[1] = region.y + region.height;
        }
        let outputs = fragment.targets.len() / whole.height.div_ceil(region.height) as usize;
        // Every pass sees the buffers as they were when the launch began, so what is read is not drawn over.
        for (index, target) in
            fragment.targets.iter_mut().enumerate().filter(|(_, target)| is_banded || sampled.contains(target))
        {
            let (own, fresh, down) =
                (*target, splitter.temporary(fragment.size), (index / outputs) as u32 * region.height);
            *target = fresh;
            commits.push(match whole == Rect::of_size(fragment.size) {
                true => Step::Swap(own, fresh),
                false => Step::Copy {
                    from: fresh,
                    to: own,
                    region: Rect { height: region.height.min(whole.height - down), ..region },
                    down,
                },
            });
        }
        steps.extend(splitter.steps(fragment)?);
    }
    steps.extend(commits);
    Ok(Plan { bindings, tables: layouts.table_data(context), steps, ..splitter.finish() })
}

/// The fragment for the part of a tile that the stream writes, if there is any, with that part.
fn fill_tile(stream: &Stream, tile: u32, layouts: &Layouts, context: &Context) -> Option<(Fragment, Rect)> {
    let layout = layouts.of_buffer(stream.outputs[0].buffer);
    let [columns, rows] = stream.grid.bounds(&layout);
    let columns = columns.floor_div((layout.texel_bytes / stream.grid.element).into());
    let own = layout.rows_of(tile);
    let rows = Some(rows.intersect(Interval::new(own.start, own.end - 1))).filter(|rows| !rows.is_empty())?;
    let [width, height] = [columns, rows].map(|side| side.spread() as u32 + 1);
    let (tight, whole) = (
        Rect { x: columns.lo as u32, y: rows.lo as u32 - own.start, width, height },
        Rect::of_size(layout.size_of(tile)),
    );

    let fragment = jam::fragment(stream, tile, tight, 1, layouts, context);
    if let Some(banded) = bands::banded(stream, tile, &fragment, layouts, context) {
        return Some((banded, tight));
    }
    // To draw all of a second texture and swap is quicker than to draw most of it and copy that back.
    let reads_itself = fragment.sampled().iter().any(|surface| fragment.targets.contains(surface));
    let widen = reads_itself && tight != whole && 2 * tight.area() >= whole.area();
    Some(if widen { (jam::fragment(stream, tile, whole, 1, layouts, context), whole) } else { (fragment, tight) })
}

fn binding(buffer: usize, layouts: &Layouts, fragments: &[(Fragment, Rect)], sampled: &[Surface]) -> Option<Binding> {
    let layout = layouts.buffers[buffer]?;
    let is_replaced = |tile| {
        let surface = Surface::Buffer { buffer, tile };
        let fills = |(fragment, region): &(Fragment, Rect)| {
            fragment.targets.contains(&surface) && *region == Rect::of_size(fragment.size)
        };
        !sampled.contains(&surface) && fragments.iter().any(fills)
    };
    Some(Binding { layout, overwritten: (0..layout.tiles()).all(is_replaced) })
}
