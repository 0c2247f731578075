//! Places streams in textures: chooses each buffer's layout, and makes the fragments that fill each tile.

mod address;
mod bands;
mod drawing;
mod edges;
mod groups;
mod jam;
mod layouts;
mod texels;

use super::glsl::Literals;
use super::split::Splitter;
use super::stream::{Stream, fit_texels};
use super::{Context, cost};
use crate::diagnostic::Diagnostic;
use crate::ir::bound_loops;
use crate::plan::{Binding, Layout, Plan, Surface};
use drawing::Drawing;
use layouts::Layouts;
pub use texels::{Surfaces, channels, regroup};

/// `fixed` has the layout that a buffer must have, if any.
pub fn plan(
    streams: Vec<Stream>,
    fixed: &[Option<Layout>],
    context: &Context,
    literals: &mut Literals,
) -> Result<Plan, Diagnostic> {
    let Placed { layouts, drawings } = quickest(streams, fixed, context)?;
    let sampled: Vec<Surface> = drawings.iter().flat_map(Drawing::sampled).collect();
    let bindings = (0..fixed.len()).map(|buffer| binding(buffer, &layouts, &drawings, &sampled)).collect();
    let mut splitter = Splitter::new(context, literals);
    let (mut steps, mut commits) = (vec![], vec![]);
    for drawing in drawings {
        let [now, later] = drawing.steps(&sampled, &mut splitter, context.profile.dialect)?;
        steps.extend(now);
        commits.extend(later);
    }
    steps.extend(commits);
    Ok(Plan { bindings, tables: layouts.table_data(context), steps, ..splitter.finish() })
}

/// Places the streams. An element that no texel holds a whole number of is cut into parts, or drawn in groups if that is
/// much quicker.
fn quickest(streams: Vec<Stream>, fixed: &[Option<Layout>], context: &Context) -> Result<Placed, Diagnostic> {
    let profile = context.profile;
    let can_group = |stream: &Stream| groups::is_possible(&stream.grid, profile);
    let place = |mut streams: Vec<Stream>, in_groups: bool| {
        streams
            .iter_mut()
            .filter(|stream| !(in_groups && can_group(stream)))
            .for_each(|stream| fit_texels(stream, profile));
        let layouts = Layouts::of_outputs(&streams, fixed, context);
        (streams, layouts)
    };
    let spare = streams.iter().any(can_group).then(|| streams.clone());
    let in_parts = Placed::new(place(streams, false), context)?;
    let work =
        |placed: &Placed| placed.drawings.iter().map(|drawing| drawing.work(profile)).fold(0, u64::saturating_add);
    let has_whole_rows = |(streams, layouts): &(Vec<Stream>, Layouts)| {
        streams.iter().all(|stream| layouts.of_buffer(stream.outputs[0].buffer).row_bytes % stream.grid.element == 0)
    };
    let in_groups = spare.filter(|_| work(&in_parts) > 2 * cost::PASS).map(|streams| place(streams, true));
    let in_groups = in_groups.filter(has_whole_rows).and_then(|placing| Placed::new(placing, context).ok());
    Ok(in_groups.filter(|in_groups| work(in_groups) < work(&in_parts) / 3 * 2).unwrap_or(in_parts))
}

struct Placed {
    layouts: Layouts,
    drawings: Vec<Drawing>,
}

impl Placed {
    /// Only the outputs have their layouts yet.
    fn new((mut streams, mut layouts): (Vec<Stream>, Layouts), context: &Context) -> Result<Placed, Diagnostic> {
        for stream in &mut streams {
            address::ids_from_elements(stream, &layouts.of_buffer(stream.outputs[0].buffer));
        }
        layouts.choose_inputs(&streams, context)?;

        let mut drawings = vec![];
        for stream in &mut streams {
            stream.graph = bound_loops(std::mem::take(&mut stream.graph), &mut stream.cells);
            address::rows_and_columns(stream, &layouts, context);
            let tiles = layouts.of_buffer(stream.outputs[0].buffer).tiles();
            drawings.extend((0..tiles).filter_map(|tile| Drawing::of_tile(stream, tile, &layouts, context)));
        }
        Ok(Placed { layouts, drawings })
    }
}

fn binding(buffer: usize, layouts: &Layouts, drawings: &[Drawing], sampled: &[Surface]) -> Option<Binding> {
    let layout = layouts.buffers[buffer]?;
    let is_replaced = |tile| {
        let surface = Surface::Buffer { buffer, tile };
        !sampled.contains(&surface) && drawings.iter().any(|drawing| drawing.fills(surface))
    };
    Some(Binding { layout, overwritten: (0..layout.tiles()).all(is_replaced) })
}
