//! Compiled programs, found by their shaders' text: plans for different launches often share them.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::audit::Verdict;
use super::backend::{Backend, ProgramId};
use crate::gl::Fault;
use crate::plan::{Cost, Pass};

/// How many programs are kept when no plan uses them.
const MOST_IDLE: usize = 128;

/// The GLSL of one pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shader {
    /// The vertex shader's source.
    pub vertex: String,
    /// The fragment shader's source.
    pub fragment: String,
    /// What the fragment shader is expected to need.
    pub cost: Cost,
    /// The most fragments that it draws in one launch, if that is known.
    pub fragments: Option<u64>,
    /// The most instructions that one fragment is expected to execute.
    pub work: u64,
    /// The most iterations of each loop, in the order of the source, where that is known.
    pub iterations: Vec<Option<u64>>,
}

impl Shader {
    pub(crate) fn new(pass: &Pass, draws: Option<u64>) -> Shader {
        let area = u64::from(pass.region.width) * u64::from(pass.region.height);
        Shader {
            vertex: pass.vertex.clone(),
            fragment: pass.fragment.clone(),
            cost: pass.cost,
            fragments: draws.and_then(|draws| draws.checked_mul(area)),
            work: pass.work,
            iterations: pass.has_opening_loop.then_some(Some(1)).into_iter().chain(pass.iterations(None)).collect(),
        }
    }

    /// The fragment shader's source, with its work and its cost in comments at the end.
    pub fn annotated(&self) -> String {
        let count = |most: &Option<u64>| most.map_or("unknown".to_owned(), |most| most.to_string());
        let mut text = format!("{}// Fragments: {}\n", self.fragment, count(&self.fragments));
        if !self.iterations.is_empty() {
            text += &format!("// Iterations: {}\n", Vec::from_iter(self.iterations.iter().map(count)).join(" "));
        }
        format!("{text}// At most: {}\n", self.cost)
    }
}

pub struct Program {
    pub id: ProgramId,
    /// Whether it has been seen to draw.
    pub is_proven: Cell<bool>,
    pub verdict: Cell<Verdict>,
    /// As of the pass for which it was compiled.
    shader: Shader,
}

#[derive(Default)]
pub struct Programs {
    by_text: FxHashMap<[String; 2], Rc<Program>>,
    compiles: usize,
}

impl Programs {
    pub fn compiles(&self) -> usize {
        self.compiles
    }

    pub fn shaders(&self) -> Vec<Shader> {
        let mut entries: Vec<_> = self.by_text.values().collect();
        entries.sort_by_key(|program| program.id);
        entries.into_iter().map(|program| program.shader.clone()).collect()
    }

    pub fn get(&mut self, backend: &mut dyn Backend, pass: &Pass) -> Result<Rc<Program>, Fault> {
        let text = [pass.vertex.clone(), pass.fragment.clone()];
        if let Some(program) = self.by_text.get(&text) {
            return Ok(Rc::clone(program));
        }
        self.evict(backend);
        let id = ProgramId(self.compiles);
        log::debug!("compiling shader {} ({:?})", id.0, pass.cost);
        log::trace!("\n{}\n{}", pass.vertex, pass.fragment);
        backend.create_program(id, pass)?;
        self.compiles += 1;
        let (is_proven, verdict) = (Cell::new(false), Cell::new(Verdict::Pending(0)));
        let program = Rc::new(Program { id, is_proven, verdict, shader: Shader::new(pass, None) });
        self.by_text.insert(text, Rc::clone(&program));
        Ok(program)
    }

    /// Deletes the oldest of the programs that no plan uses.
    fn evict(&mut self, backend: &mut dyn Backend) {
        let idle = self.by_text.values().filter(|program| Rc::strong_count(program) == 1);
        let mut idle: Vec<ProgramId> = idle.map(|program| program.id).collect();
        idle.sort_unstable();
        idle.truncate(idle.len().saturating_sub(MOST_IDLE));
        self.by_text.retain(|_, program| idle.binary_search(&program.id).is_err());
        idle.into_iter().for_each(|id| backend.delete_program(id));
    }
}
