//! Makes one fragment of all the work-items whose elements share a texel: its lanes.
//!
//! The lanes are built side by side in one graph, so whatever they have in common, such as a fetch or a loop counter,
//! is one node. They go round each loop together, and one that is done keeps its results while the others go on.

use super::layouts::{Layouts, Space};
use super::texels::{Source, Surfaces, regroup};
use crate::ir::{Binary, Graph, Input, Item, LoopId, Op, Range, Schedule, Value, Variable};
use crate::plan::{Rect, Surface};
use crate::translate::Context;
use crate::translate::split::Fragment;
use crate::translate::stream::{Group, Stream};

/// The fragment that draws a region of one tile of the stream's outputs, and as many more `bands` of its size below it.
/// If it takes a group of texels to hold whole elements, the region counts groups, and each texel of one is a target.
pub fn fragment(
    stream: &Stream,
    tile: u32,
    region: Rect,
    bands: u32,
    layouts: &Layouts,
    context: &Context,
) -> Fragment {
    let (grid, layout) = (&stream.grid, layouts.of_buffer(stream.outputs[0].buffer));
    let Group { elements: across, texels } = grid.group(layout.texel_bytes);
    let mut new = Graph::default();
    let [x, y] = Fragment::position(&mut new, region);
    let first = new.binary_int(Binary::Mul, x, across);
    let place = |lane: u32| {
        let row = layout.rows_of(tile).start + lane / across * region.height;
        [new.binary_int(Binary::Add, first, lane % across), new.binary_int(Binary::Add, y, row)]
    };
    let places: Vec<[Value; 2]> = (0..across * bands).map(place).collect();
    let owned: Vec<Value> = places.iter().map(|&place| grid.owner(&mut new, &layout, place).exists).collect();

    let schedule = stream.schedule();
    let differs = |axis: usize| places.iter().any(|place| place[axis] != places[0][axis]);
    let varies = schedule.dependents(
        &stream.graph,
        |value| matches!(stream.graph[value].op, Op::Input(Input::Element(axis)) if differs(axis.into())),
    );
    let bound = vec![vec![]; stream.graph.len()];
    let mut jam = Jam {
        old: &stream.graph,
        schedule: &schedule,
        varies,
        new,
        bound,
        places,
        surfaces: Surfaces::default(),
        layouts,
        context,
    };
    jam.block(None, &owned);

    let mut channels = vec![];
    let outputs = (0..bands as usize).flat_map(|band| stream.elements().map(move |element| (band, element)));
    for (band, (output, cells)) in outputs {
        let mut texel = vec![];
        for lane in (band * across as usize..).take(across as usize) {
            let ([column, row], owned) = (jam.places[lane], owned[lane]);
            for (index, &cell) in (0..).zip(cells) {
                let mut value = jam.get(cell, lane);
                // Padding may get anything, but an element that nobody owns keeps its contents.
                if !grid.covers(layout.bytes) {
                    let start = jam.new.binary_int(Binary::Mul, column, grid.element);
                    let column = jam.new.binary_int(Binary::Add, start, index * output.cell.bytes());
                    let source = source(Space::Buffer(output.buffer), layouts, context);
                    let kept = source.read(&mut jam.new, &mut jam.surfaces, output.cell, false, [row, column]);
                    value = jam.new.select(owned, value, kept);
                }
                texel.push(value);
            }
        }
        channels.extend(regroup(&mut jam.new, &texel, output.cell.bytes(), layout.texel_bytes / 4));
    }
    let targets =
        stream.outputs.iter().flat_map(|output| vec![Surface::Buffer { buffer: output.buffer, tile }; texels as usize]);
    let (targets, [width, height]) = (targets.collect::<Vec<_>>().repeat(bands as usize), layout.size_of(tile));
    Fragment {
        graph: jam.new,
        channels,
        targets,
        surfaces: jam.surfaces,
        region,
        size: [width.div_ceil(texels), height],
    }
}

fn source<'a>(space: Space, layouts: &Layouts, context: &Context<'a>) -> Source<'a> {
    let name = match space {
        Space::Table(table) => &context.tables[table].name,
        Space::Buffer(buffer) => {
            let mut named = context.params.iter().zip(context.launch.arguments);
            named
                .find(|(_, argument)| argument.view.is_some_and(|view| view.buffer == buffer))
                .map_or("buffer", |(param, _)| &param.name)
        }
    };
    Source { space, name, layout: layouts.of(space), dialect: context.profile.dialect }
}

struct Jam<'a> {
    old: &'a Graph,
    schedule: &'a Schedule,
    /// For each old value, whether it differs between lanes.
    varies: Vec<bool>,
    new: Graph,
    /// For each old value, the new one of each lane, or a single one for them all.
    bound: Vec<Vec<Value>>,
    /// The column and row of each lane's element.
    places: Vec<[Value; 2]>,
    surfaces: Surfaces,
    layouts: &'a Layouts,
    context: &'a Context<'a>,
}

impl Jam<'_> {
    fn get(&self, old: Value, lane: usize) -> Value {
        let values = &self.bound[old.index()];
        values[lane % values.len()]
    }

    fn lanes_of(&self, old: Value) -> std::ops::Range<usize> {
        0..if self.varies[old.index()] { self.places.len() } else { 1 }
    }

    fn bind(&mut self, old: Value, values: Vec<Value>) {
        if let Some(name) = self.old.name(old) {
            values.iter().for_each(|&value| self.new.set_name(value, name.clone()));
        }
        self.bound[old.index()] = values;
    }

    /// `active` says for each lane whether its work-item really gets here.
    fn block(&mut self, scope: Option<LoopId>, active: &[Value]) {
        for &item in self.schedule.items(scope) {
            match item {
                Item::Value(old) => {
                    self.new.set_span(self.old.span(old));
                    let values = self.lanes_of(old).map(|lane| self.node(old, lane)).collect();
                    self.bind(old, values);
                }
                Item::Loop(id) => self.repeat(id, active),
            }
        }
    }

    fn node(&mut self, old: Value, lane: usize) -> Value {
        let node = self.old[old].map(|operand| self.get(operand, lane));
        match node.op {
            Op::Input(Input::Element(axis)) => self.places[lane][usize::from(axis)],
            Op::Input(input) => self.new.input_within(input, self.old.range(old)),
            Op::Read { storage, width, wraps } => {
                let source = source(Space::of(storage, self.context), self.layouts, self.context);
                source.read(&mut self.new, &mut self.surfaces, width, wraps, [node.args[0], node.args[1]])
            }
            _ => self.new.add(node),
        }
    }

    fn any(&mut self, conditions: &[Value]) -> Value {
        let never = self.new.bool(false);
        conditions.iter().fold(never, |any, &condition| self.new.or(any, condition))
    }

    fn each_and(&mut self, conditions: &[Value], old: Value) -> Vec<Value> {
        conditions.iter().enumerate().map(|(lane, &condition)| self.new.and(condition, self.get(old, lane))).collect()
    }

    fn repeat(&mut self, id: LoopId, active: &[Value]) {
        let (old, slots) = (&self.old[id], self.schedule.slots(id));
        let entering = self.each_and(active, old.enter);
        // A lane without a work-item computes nonsense, and on that only a counted loop is sure to end.
        let enter = if old.trips.is_exact() {
            let lanes: Vec<Value> = self.lanes_of(old.enter).map(|lane| self.get(old.enter, lane)).collect();
            self.any(&lanes)
        } else {
            self.any(&entering)
        };
        self.new.set_span(old.span);
        let new = self.new.open_loop();
        self.new.set_trips(new, old.trips);

        let diverges = self.varies[old.again.index()];
        let running: Vec<Value> =
            if diverges { entering.iter().map(|&lane| self.new.carry(new, lane)).collect() } else { entering };
        let mut carried = vec![];
        for &(slot, result) in slots {
            let variable = old.variables[slot];
            let values = self.carry(new, variable, result, diverges, &mut carried);
            self.bind(variable.carried, values);
        }
        self.block(Some(id), &running);

        let going_on = if diverges { self.each_and(&running, old.again) } else { vec![] };
        let again = if diverges { self.any(&going_on) } else { self.get(old.again, 0) };
        let step = |part: &Carried| match (self.get(part.variable.next, part.lane), part.held) {
            (next, Some(held)) => self.new.select(running[part.lane], next, held),
            (next, None) => next,
        };
        let next: Vec<Value> = going_on.iter().copied().chain(carried.iter().map(step)).collect();
        let finals = self.new.close_loop(new, enter, again, &next).split_off(going_on.len());

        for (slot, result) in slots.iter().filter_map(|&(slot, result)| Some((slot, result?))) {
            let variable = old.variables[slot];
            let is_own = |part: &Carried| part.variable.carried == variable.carried && part.held.is_some() == diverges;
            let own: Vec<Value> =
                carried.iter().zip(&finals).filter(|(part, _)| is_own(part)).map(|(_, &last)| last).collect();
            let skips = !diverges && self.varies[old.enter.index()];
            let lanes = self.lanes_of(result);
            let last = |lane: usize| match own[lane % own.len()] {
                last if skips => self.new.select(self.get(old.enter, lane), last, self.get(variable.init, lane)),
                last => last,
            };
            let values = lanes.map(last).collect();
            self.bind(result, values);
        }
    }

    /// Carries a variable, and returns it for the body. If the lanes leave the loop at different times, each has a
    /// copy of a result that stands still from then on.
    fn carry(
        &mut self,
        new: LoopId,
        variable: Variable,
        result: Option<Value>,
        diverges: bool,
        carried: &mut Vec<Carried>,
    ) -> Vec<Value> {
        let mut add = |jam: &mut Self, lane: usize, range: Range, holds: bool| {
            let value = jam.new.carry_within(new, jam.get(variable.init, lane), range);
            carried.push(Carried { variable, lane, held: holds.then_some(value) });
            value
        };
        if let Some(result) = result.filter(|_| diverges) {
            let range = self.old.range(result).union(self.old.range(variable.carried), self.old.ty(result));
            let copies: Vec<Value> = (0..self.places.len()).map(|lane| add(self, lane, range, true)).collect();
            if self.varies[variable.carried.index()] {
                return copies;
            }
        }
        self.lanes_of(variable.carried).map(|lane| add(self, lane, self.old.range(variable.carried), false)).collect()
    }
}

/// A variable of the new loop.
struct Carried {
    variable: Variable,
    lane: usize,
    /// Itself, if it keeps its value once its lane is done.
    held: Option<Value>,
}
