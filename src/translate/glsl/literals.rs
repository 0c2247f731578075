//! Lets launches of different sizes share a shader.
//!
//! Sizes are constants of a plan, so the shaders for two sizes differ in a few literals and in nothing else. When a
//! shader comes by again with other literals, those become uniforms. A sweep over sizes then compiles a handful of
//! shaders, and a kernel that keeps its size has the tightest one.

use rustc_hash::FxHashMap;

use super::expression::{Expression, uniform};
use crate::ir::Type;
use crate::plan::Computation;
use crate::profile::Dialect;

/// Stands for a literal in a template.
const HOLE: char = '\u{1}';
const END: char = '\u{2}';
/// After this many versions of a shader, all its literals become uniforms.
const MAX_VERSIONS: u32 = 3;
const MAX_TEMPLATES: usize = 1024;

/// A literal, as it stands in the text until [`Literals::fill`].
pub fn literal(ty: Type, bits: u64) -> Expression {
    match ty {
        Type::Bool => Expression::atom((bits != 0).to_string()),
        Type::F32 => Expression::number(format!("{HOLE}f{bits}{END}")),
        _ => Expression::number(format!("{HOLE}i{bits}{END}")),
    }
}

/// The shaders that a kernel has had.
#[derive(Debug, Default)]
pub struct Literals {
    templates: FxHashMap<String, Versions>,
}

#[derive(Debug)]
struct Versions {
    /// `None` where the literal has varied.
    literals: Vec<Option<u32>>,
    count: u32,
}

impl Literals {
    /// Fills the holes in a shader's body. Up to `room` of them may be added to the host's uniforms.
    pub fn fill(&mut self, body: String, host: &mut Computation, room: usize, dialect: Dialect) -> String {
        let mut pieces = body.split(HOLE);
        let mut text = pieces.next().unwrap_or_default().to_string();
        let parse = |piece| {
            let (literal, after): (&str, &str) = str::split_once(piece, END)?;
            Some((
                if literal.starts_with('f') { Type::F32 } else { Type::I32 },
                literal[1..].parse::<u32>().ok()?,
                after,
            ))
        };
        let holes: Vec<(Type, u32, &str)> = pieces.filter_map(parse).collect();
        let template = holes.iter().fold(text.clone(), |template, (ty, _, after)| {
            template + if *ty == Type::F32 { "\u{1}" } else { "\u{2}" } + after
        });

        let fixed = self.note(template, holes.iter().map(|hole| hole.1).collect(), room);
        let (mut graph, mut roots) = (std::mem::take(&mut host.graph), std::mem::take(&mut host.roots));
        for (index, (ty, bits, after)) in holes.into_iter().enumerate() {
            if fixed.is_none_or(|fixed| fixed[index].is_some()) {
                text += &spelling(ty, bits);
            } else {
                text += &uniform(roots.len() as u32, ty, dialect);
                roots.push(graph.constant(ty, bits.into()));
            }
            text += after;
        }
        *host = Computation::new(graph, roots);
        text
    }

    /// The literals that have not varied, unless too many have.
    fn note(&mut self, template: String, literals: Vec<u32>, room: usize) -> Option<&[Option<u32>]> {
        if self.templates.len() >= MAX_TEMPLATES {
            self.templates.clear();
        }
        let first = || Versions { literals: literals.iter().copied().map(Some).collect(), count: 1 };
        let versions = self.templates.entry(template).or_insert_with(first);
        if versions.literals.iter().zip(&literals).any(|(known, &new)| known.is_some_and(|known| known != new)) {
            versions.count += 1;
            let all = versions.count > MAX_VERSIONS && literals.len() <= room;
            versions
                .literals
                .iter_mut()
                .zip(literals)
                .for_each(|(known, new)| *known = known.filter(|&known| known == new && !all));
        }
        Some(versions.literals.as_slice()).filter(|fixed| fixed.iter().filter(|known| known.is_none()).count() <= room)
    }
}

fn spelling(ty: Type, bits: u32) -> String {
    match ty {
        Type::F32 => format!("{:?}", f32::from_bits(bits)),
        _ if (bits as i32).unsigned_abs() < 1 << 24 => (bits as i32).to_string(),
        _ => format!("int({bits:#x}u)"),
    }
}
