//! A whole random work-group kernel, as a file test.
//!
//! Its `x` numbers the work-items of a group, of which there are `w`, and its `y` the `h` groups. Each group has a few
//! arrays (`array.rs`). Between two barriers each array is under one *rule*, which leaves no room for a race
//! (`rule.rs`). `control.rs` places the barriers, and `statement.rs` writes what stands between them.

mod array;
mod control;
mod rule;
mod statement;

use self::array::Array;
use self::rule::Rule;
use super::bounded::Bounded;
use super::generator::{Generator, Name, Storage, Type};
use super::range::Grid;
use super::signature::Signature;
use super::statement::indented;

struct Kernel {
    generator: Generator,
    signature: Signature,
    w: i64,
    h: i64,
    arrays: Vec<Array>,
    /// One for each array.
    rules: Vec<Rule>,
    /// The `local` variables, which must be declared first.
    declarations: Vec<String>,
    lines: Vec<String>,
}

pub fn generate(seed: u64) -> String {
    let mut generator = Generator::without_rounding(seed);
    let (local, groups) = generator.work_groups();
    let (w, h, turns) = (local.iter().product(), groups.iter().product(), generator.rng.i64(0..=4));
    let counters = [("x", w), ("y", h), ("i", w * h), ("w", w), ("h", h), ("turns", turns)];
    generator.counters.extend(counters.map(|(name, magnitude)| Bounded::new(name, magnitude)));

    let mut signature = Signature::default();
    signature.add_input(&mut generator, &Grid::plain(w, h + 2));
    let lines = generator.ids(&local, &groups);
    let mut kernel = Kernel { generator, signature, w, h, arrays: vec![], rules: vec![], declarations: vec![], lines };
    kernel.body();

    let Kernel { mut generator, signature, declarations, lines, .. } = kernel;
    let Signature { parameters, arguments, directives, .. } = signature;
    let global = Vec::from_iter(local.iter().zip(&groups).map(|(local, groups)| local * groups));
    let offset = Vec::from_iter(local.iter().map(|_| generator.pick(&[0, 0, 0, 0, 0, 0, 3, 16])));
    let (body, launches) = (indented(&[declarations, lines].concat()), generator.pick(&["", "", "", "", "2 times "]));
    format!(
        "// options: -cl-opt-disable
// level: extended
#pragma OPENCL FP_CONTRACT OFF

kernel void groups_{seed}(int turns{parameters}) {{
{body}}}

// case:
{directives}// run: {launches}groups_{seed}{global:?}({turns}{arguments}) offset{offset:?} local{local:?}
"
    )
}

impl Kernel {
    fn body(&mut self) {
        // Whatever is read from shared memory joins `sum`, which nothing overwrites.
        self.lines.push("uint sum = i;".to_owned());
        self.generator.names.push(Name { text: "sum".to_owned(), value_type: Type::UINT, storage: Storage::ReadOnly });
        let value_type = self.generator.small_type();
        let length = self.generator.one_in(6).then(|| self.generator.rng.usize(2..=4));
        self.lines.push(self.generator.declaration(Type::INT.of(value_type.scalar), None));
        self.lines.push(self.generator.declaration(value_type, length));
        for _ in 0..self.generator.pick(&[1, 1, 1, 2, 2, 3]) {
            self.add_array();
        }
        for _ in 0..self.generator.pick(&[0, 1, 1, 1, 2, 2, 3]) {
            self.section(2);
        }
        self.barrier_before_reading();
        (0..self.arrays.len()).for_each(|array| self.read_out(array));
        for _ in 0..2 {
            let value = self.generator.read(Type::UINT, 1);
            self.absorb(&value, Type::UINT);
        }
        let out = self.buffer("out", Type::UINT, self.w * self.h, "random");
        self.lines.push(format!("{out}[i] = sum;"));
    }

    /// Adds a parameter, and returns its name.
    fn buffer(&mut self, prefix: &str, element: Type, length: i64, data: &str) -> String {
        let name = self.generator.fresh(prefix);
        self.signature.directives += &format!("// buffer: {element} {name}[{length}] = {data}\n");
        self.signature.pass(&format!("global {element} *{name}"), &name);
        name
    }
}

impl Generator {
    /// The extents of a group, and how many groups lie along each dimension.
    fn work_groups(&mut self) -> (Vec<i64>, Vec<i64>) {
        let dimensions = self.pick(&[1, 1, 1, 2, 2, 3]);
        let extents: &[i64] = match dimensions {
            1 => &[1, 2, 3, 4, 5, 7, 8, 8, 12, 16, 16, 17, 30, 32, 64],
            2 => &[1, 2, 3, 4, 4, 5, 8],
            _ => &[1, 2, 2, 3, 4],
        };
        let local = Vec::from_iter((0..dimensions).map(|_| self.pick(extents)));
        // The host may interpret a launch of up to 256 work-items, and most of these are meant for the GPU.
        let least = if self.one_in(10) { self.rng.i64(1..100) } else { self.rng.i64(257..320) };
        let mut groups = vec![1; dimensions];
        while local.iter().chain(&groups).product::<i64>() < least {
            groups[self.rng.usize(..dimensions)] += 1;
        }
        (local, groups)
    }

    /// The lines that declare `w`, `h`, `x`, `y` and `i`.
    fn ids(&mut self, local: &[i64], groups: &[i64]) -> Vec<String> {
        let mut lines = Vec::new();
        for (id, count, extents, id_query, count_query) in
            [("x", "w", local, "local_id", "local_size"), ("y", "h", groups, "group_id", "num_groups")]
        {
            let is_literal = self.rng.bool();
            let extent = |d: usize| if is_literal { extents[d].to_string() } else { format!("get_{count_query}({d})") };
            let digits = (0..extents.len()).rev().map(|d| (d, format!("get_{id_query}({d})")));
            let flat = digits.reduce(|(_, high), (d, low)| (d, format!("({high} * {} + {low})", extent(d)))).unwrap().1;
            let product = Vec::from_iter((0..extents.len()).map(extent)).join(" * ");
            lines.push(format!("const int {count} = {product}, {id} = {flat};"));
        }
        let is_global = local.len() == 1 && self.rng.bool();
        let i = if is_global { "get_global_id(0) - get_global_offset(0)" } else { "y * w + x" };
        lines.push(format!("const int i = {i};"));
        lines
    }

    /// Half of them can take atomics.
    fn small_type(&mut self) -> Type {
        if self.rng.bool() {
            return self.pick(&[Type::INT, Type::UINT]);
        }
        let any = self.any_type();
        any.with_width(any.width.min(4))
    }
}
