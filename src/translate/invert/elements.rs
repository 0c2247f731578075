//! Gathers the stores that move together into elements, and finds the grid that each kind of element lies on.
//!
//! `out[3 * i]`, `out[3 * i + 1]` and `out[3 * i + 2]` are one element of three cells. `out[i]` and `out[i + n]` are
//! two elements, each in a layer of its own.

use super::axes::{Affine, make_affine};
use super::footprint::{Footprint, Write};
use super::layers::{Cell, Layer};
use super::own_elements::element_start;
use super::stores::{FlatStore, Flattened};
use crate::diagnostic::Diagnostic;
use crate::ir::{BufferId, Graph, Interval, Linear, Schedule, Value, Width};
use crate::translate::forms::{Grid, Pointer};

/// The largest element that is made of stores which the source does not declare as one. Each of its cells is a value of
/// the shader, whether or not it is stored to.
const MAX_GATHERED_BYTES: u32 = 256;

/// Stores that are further apart than this many bytes, with none between them, are not of one element.
const MAX_GAP: i128 = 32;
/// Each cell computes what every layer would store there. Past this many the host is quicker.
const MAX_LAYERS: usize = 8;

/// The layers of a buffer that store anything, in program order.
pub fn layers_of(kernel: &Flattened, buffer: BufferId) -> Result<Vec<Layer>, Diagnostic> {
    let stores: Vec<FlatStore> = kernel.stores.iter().copied().filter(|store| store.place.buffer == buffer).collect();
    let mut layers = vec![];
    if let Some(grid) = stores.first().and_then(|store| kernel.buffers[store.param].own_elements.clone()) {
        let mut graph = kernel.graph.clone();
        let start = element_start(&mut graph, &grid, &kernel.axes);
        layers.push(layer(graph, &stores, &start, grid));
    } else {
        let gathered = gather(&kernel.graph, stores).into_iter();
        let elements: Vec<Vec<FlatStore>> =
            gathered.flat_map(|element| element.without_wide_gaps(&kernel.graph)).collect();
        if let Some(stores) = elements.get(MAX_LAYERS).filter(|_| kernel.has_fallback) {
            return Err(stores[0].is_left_to_the_host("each element would try many stores", &kernel.buffers));
        }
        for stores in elements {
            let pointer = &kernel.buffers[stores[0].param];
            let mut affine = make_affine(kernel, stores)?;
            let (start, grid) =
                (Linear { constant: affine.window().lo as i64, ..affine.offset() }, grid(&mut affine, pointer)?);
            layers.push(layer(affine.graph, &affine.stores, &start, grid));
        }
    }
    Ok(layers.into_iter().filter(|layer| !layer.grid.is_empty()).collect())
}

/// Stores whose offsets have the same terms, and constants that are close together.
struct Gathered {
    stores: Vec<FlatStore>,
    terms: Vec<(Value, i64)>,
    window: Interval,
}

impl Gathered {
    /// The runs of stores that lie close together, each in the order of the program.
    fn without_wide_gaps(self, graph: &Graph) -> Vec<Vec<FlatStore>> {
        let mut starts: Vec<i128> = self.stores.iter().map(|store| store.window(graph).lo).collect();
        starts.sort_unstable();
        let run = |starts: &[i128]| {
            let own = Interval::new(starts[0], starts[starts.len() - 1]);
            self.stores.iter().copied().filter(|store| own.contains(store.window(graph).lo)).collect()
        };
        starts.chunk_by(|a, b| b - a <= MAX_GAP).map(run).collect()
    }
}

fn gather(graph: &Graph, stores: Vec<FlatStore>) -> Vec<Gathered> {
    let mut elements = Vec::<Gathered>::new();
    for store in stores {
        let (terms, window) = (Linear::of(graph, store.place.offset).terms, store.window(graph));
        // An element ends before the next one begins.
        let largest = terms.iter().map(|&(_, factor)| factor.abs()).fold(MAX_GATHERED_BYTES.into(), i64::min);
        let can_take = |element: &Gathered| {
            element.stores[0].param == store.param
                && element.terms == terms
                && element.window.hull(window).spread() < largest.into()
        };

        // A store may join an earlier element only if that does not move it before one that it overwrites.
        let may_overwrite =
            |other: &FlatStore| other.is_many || store.is_many || store.place.may_overlap(graph, other.place);
        let is_in_the_way = |element: &Gathered| element.stores.iter().any(may_overwrite);
        let earliest = elements.iter().skip(1).rposition(is_in_the_way).map_or(0, |index| index + 1);
        match elements[earliest..].iter_mut().find(|element| can_take(element)) {
            Some(element) => {
                element.stores.push(store);
                element.window = element.window.hull(window);
            }
            None => elements.push(Gathered { stores: vec![store], terms, window }),
        }
    }
    elements
}

fn grid(affine: &mut Affine, pointer: &Pointer) -> Result<Grid, Diagnostic> {
    let window = affine.window();
    let (offset, needed) = (affine.offset(), Schedule::new(&affine.graph, affine.roots()));
    let graph = &mut affine.graph;
    let axis = |(number, &ids): (usize, &Interval)| {
        // Work-items that differ only in an id which nothing here asks for all store the same.
        let id = graph.axis(number, ids);
        if needed.is_live(id) && graph.is_id(id) { (id, offset.factor(id)) } else { (graph.int(0), 0) }
    };
    let axes = affine.axes.iter().enumerate().map(axis).collect();
    let write = |store: &FlatStore| Write {
        guard: store.guard,
        bytes: store.window(graph).plus(Interval::point(-window.lo)),
        span: store.span,
    };
    let writes: Vec<Write> = affine.stores.iter().map(write).collect();
    Footprint { pointer, base: window.lo as i64, element: window.spread() as u32 + 1, axes, writes: &writes }
        .grid(graph)
}

/// Cuts the element into cells, and lets each store have its effect on them in turn.
fn layer(mut graph: Graph, stores: &[FlatStore], start: &Linear, grid: Grid) -> Layer {
    let position = |graph: &Graph, store: &FlatStore| {
        let position = Linear::of(graph, store.place.offset).plus(start, -1).as_constant();
        position.expect("a store has a fixed position in its element") as u32
    };
    let narrowest = stores.iter().map(|store| store.place.width).fold(Width::Word, Width::min);
    let is_aligned = stores.iter().all(|store| position(&graph, store) % narrowest.bytes() == 0);
    let width = grid.cell(if is_aligned { narrowest } else { Width::Byte });

    let untouched = Cell { value: graph.int(0), is_written: graph.bool(false) };
    let mut cells = vec![untouched; (grid.element / width.bytes()) as usize];
    for store in stores {
        let first = position(&graph, store) / width.bytes();
        for part in 0..store.place.width.bytes() / width.bytes() {
            let cell = &mut cells[(first + part) as usize];
            let field = graph.bit_field(store.value, 8 * part * width.bytes(), 8 * width.bytes());
            let is_first = cell.is_written == untouched.is_written;
            cell.value = if is_first { field } else { graph.select(store.guard, field, cell.value) };
            cell.is_written = graph.or(cell.is_written, store.guard);
        }
    }
    Layer { graph, grid, width, cells }
}
