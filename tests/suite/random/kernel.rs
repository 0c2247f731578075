//! A whole random kernel, with the directives that launch it.

use super::bounded::Bounded;
use super::generator::{Generator, Name, Storage, Type};
use super::range::Range;
use super::statement::MOST_TURNS;

/// Parameters, each with the argument and the buffer that the file test gives it.
#[derive(Default)]
struct Signature {
    parameters: String,
    arguments: String,
    buffers: String,
}

pub fn generate(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    let Range { w, h, pitch, extents, offset, prologue } = generator.range();
    let turns = generator.turns();
    let counters = [("x", w), ("y", h), ("i", w * h), ("w", w), ("h", h), ("turns", turns)];
    generator.counters.extend(counters.map(|(name, magnitude)| Bounded::new(name, magnitude)));

    let mut signature = Signature::default();
    for _ in 0..generator.rng.u32(1..=3) {
        signature.add_input(&mut generator);
    }
    if generator.rng.bool() {
        signature.add_argument(&mut generator);
    }
    let mut body = Vec::new();
    let mut stores = Vec::new();
    for _ in 0..generator.pick(&[1, 1, 2, 3]) {
        let (element, value_type) = signature.add_output(&mut generator);
        if generator.one_in(4) {
            generator.names.push(Name { text: element, value_type, storage: Storage::Variable });
        } else {
            body.push(generator.declaration(value_type, None));
            stores.push(format!("{element} = {};", generator.names[generator.names.len() - 1].text));
        }
    }
    if generator.one_in(3) {
        let (value_type, length) = (generator.any_type(), generator.rng.usize(2..7));
        body.push(generator.declaration(value_type, Some(length)));
    }
    let statements = generator.rng.usize(2..=5);
    body.extend(generator.block(statements, 2).into_iter().map(|line| line["    ".len()..].to_owned()));
    body.extend(stores);

    let (Signature { parameters, arguments, buffers }, body) = (signature, body.join("\n    "));
    format!(
        "
kernel void seed_{seed}(int w, int h, int pitch, int turns{parameters}) {{
    {prologue}
    {body}
}}

// case: w={w} h={h} pitch={pitch}
{buffers}// run: seed_{seed}{extents}(w, h, pitch, {turns}{arguments}) offset{offset}
"
    )
}

impl Signature {
    fn add_buffer(&mut self, generator: &mut Generator, qualifier: &str, name: &str, length: &str) -> Type {
        let value_type = generator.any_type();
        // Small values make comparisons go both ways, and the edges find carries and saturation.
        let data = match generator.rng.u32(..4) {
            _ if value_type.is_float() => "uniform(-100, 100)",
            0 => "uniform(-4, 12)",
            1 if name.starts_with("in") => "-1, 0, 0x7fffffff, 1, 0x80000000, 0xff80, 0x1000001",
            _ => "random",
        };
        self.parameters += &format!(", {qualifier} {value_type} *{name}");
        self.arguments += &format!(", {name}");
        self.buffers += &format!("// buffer: {value_type} {name}[{length}] = {data}\n");
        value_type
    }

    fn add_input(&mut self, generator: &mut Generator) {
        let text = generator.fresh("in");
        let rows = format!("2 * h + {}", 2 * MOST_TURNS);
        let length = if generator.one_in(4) { format!("w, {rows}") } else { format!("w * ({rows}) + 1") };
        let value_type = self.add_buffer(generator, "global const", &text, &length);
        let (scalar, width) = (generator.integer(), generator.pick(&[1, 1, 2, 3, 4]));
        if generator.one_in(3) && value_type.width != 3 && scalar.size <= value_type.scalar.size {
            let text = format!("((global const {} *){text})", scalar.name);
            generator.names.push(Name { text, value_type: Type { scalar, width }, storage: Storage::Scalars });
        }
        generator.names.push(Name { text, value_type, storage: Storage::Input });
    }

    /// Returns the work-item's own element.
    fn add_output(&mut self, generator: &mut Generator) -> (String, Type) {
        let name = generator.fresh("out");
        let length = generator.pick(&["pitch * h", "pitch * h", "pitch, h", "pitch * h + 5"]);
        (format!("{name}[o]"), self.add_buffer(generator, "global", &name, length))
    }

    fn add_argument(&mut self, generator: &mut Generator) {
        let (text, value_type) = (generator.fresh("a"), Type { scalar: generator.scalar(), width: 1 });
        let value = generator.rng.i64(..) >> generator.rng.u32(if value_type.is_float() { 40..64 } else { 0..64 });
        self.parameters += &format!(", {value_type} {text}");
        self.arguments += &format!(", {value_type}({value})");
        generator.names.push(Name { text, value_type, storage: Storage::Argument });
    }
}
