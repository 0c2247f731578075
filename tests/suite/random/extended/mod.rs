//! A whole random kernel of the extended level, as a file test.
//!
//! The kernel visits each *cell* of a grid of `w` by `h` at most once (`walk.rs`). A cell owns a few *slots* of each
//! output (`output.rs`), and its statements touch no other (`statement.rs`). So no two work-items race.

mod output;
mod statement;
mod walk;

use self::statement::Body;
use super::bounded::Bounded;
use super::generator::{Generator, Name, Storage, Type};
use super::range::Grid;
use super::signature::Signature;
use super::statement::indented;

pub fn generate(seed: u64) -> String {
    let mut generator = Generator::without_rounding(seed);
    let (walk, turns) = (generator.walk(), generator.turns());
    let (w, h) = (walk.w, walk.h);
    let counters = [("x", w), ("y", h), ("i", w * h), ("w", w), ("h", h), ("turns", turns)];
    generator.counters.extend(counters.map(|(name, magnitude)| Bounded::new(name, magnitude)));

    let (name, mut signature) = (format!("extended_{seed}"), Signature::default());
    signature.add_input(&mut generator, &Grid::plain(w, h));
    let count = generator.pick(&[1, 1, 1, 1, 1, 1, 1, 2, 2, 3]);
    let outputs = Vec::from_iter((0..count).map(|_| generator.output(&name, &walk, &mut signature)));
    let types = String::from_iter(outputs.iter().map(|output| output.definition.as_str()));

    // Declared before the walk's loops, it carries a value from one cell to the next.
    let (sum, sum_type) = (generator.fresh("sum"), Type::INT.of(generator.integer()));
    let mut lines = walk.opening.clone();
    lines.insert(if generator.one_in(4) { 0 } else { lines.len() }, format!("{sum_type} {sum} = 1;"));
    generator.names.push(Name { text: sum, value_type: sum_type, storage: Storage::Variable });
    lines.extend(Body::new(&mut generator, &outputs).statements());
    lines.extend(walk.closing.clone());

    let Signature { parameters, arguments, directives, .. } = &signature;
    let (body, launches) = (indented(&lines), generator.pick(&["", "", "", "2 times "]));
    format!(
        "// options: -cl-opt-disable
// level: extended
#pragma OPENCL FP_CONTRACT OFF

{types}kernel void {name}(int w, int h, int turns{parameters}) {{
{body}}}

// case:
{directives}// run: {launches}{name}{:?}({w}, {h}, {turns}{arguments}) offset{:?} local{:?}
",
        walk.global, walk.offset, walk.local
    )
}
