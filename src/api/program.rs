//! Programs and kernels. They need no GPU, and can be shared between threads and devices.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::{Error, Result};
use crate::check::{self, Checked, Level};
use crate::diagnostic::{Diagnostic, Diagnostics, Sources};
use crate::front::binary::{self, Preprocessed};
use crate::front::{self, Options};
use crate::ir::{self, ImageType, Param, ParamId};
use crate::plan::NdRange;

/// A compiled OpenCL C program. Clones share it.
#[derive(Clone)]
pub struct Program(Arc<Module>);

struct Module {
    sources: Arc<Sources>,
    warnings: Diagnostics,
    kernels: Vec<Entry>,
    preprocessed: Arc<Preprocessed>,
}

struct Entry {
    name: String,
    compiled: std::result::Result<Arc<ir::Kernel>, Vec<Diagnostic>>,
    /// For each level, once it has been asked for.
    checked: [OnceLock<std::result::Result<Kernel, Diagnostics>>; 2],
}

impl Program {
    /// Compiles source text with the default options.
    pub fn compile(source: &str) -> Result<Program> {
        Program::build("program.cl", source, &Options::default())
    }

    /// Compiles a source file, or loads a `.fcl` file, on which `options` have no effect.
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Program> {
        let path = path.as_ref();
        let source = front::read_file(path).map_err(|source| Error::Io { path: path.to_owned(), source })?;
        if binary::is_binary(&source) {
            return Program::from_binary(&source);
        }
        Program::build(&path.to_string_lossy(), source, options)
    }

    /// Compiles source text. `name` is its file name in messages, and `#include "..."` looks beside it.
    pub fn build(name: &str, source: impl AsRef<[u8]>, options: &Options) -> Result<Program> {
        Ok(Program::of(front::compile(name, source, options)?))
    }

    /// Compiles several sources, each with its own macros, into one program. They may call each other's functions.
    pub fn link(units: &[front::Unit]) -> Result<Program> {
        Ok(Program::of(front::link(units)?))
    }

    /// Loads the bytes of a `.fcl` file. Its messages name the files and lines of the original source.
    pub fn from_binary(bytes: &[u8]) -> Result<Program> {
        Ok(Program::of(binary::load(bytes)?))
    }

    /// The bytes of a `.fcl` file: the preprocessed program without comments, unused functions or private names. They
    /// are the same on every machine, and work on every device and with every later fragcl.
    pub fn to_binary(&self) -> Vec<u8> {
        self.0.preprocessed.to_binary(&self.0.sources, false)
    }

    /// Like [`Program::to_binary`], with every name as the source has it.
    pub(crate) fn to_binary_with_names(&self) -> Vec<u8> {
        self.0.preprocessed.to_binary(&self.0.sources, true)
    }

    fn of(module: front::Module) -> Program {
        let entry = |(name, compiled): (_, std::result::Result<_, _>)| Entry {
            name,
            compiled: compiled.map(Arc::new),
            checked: Default::default(),
        };
        Program(Arc::new(Module {
            warnings: Diagnostics::new(&module.sources, &module.warnings),
            sources: Arc::new(module.sources),
            kernels: module.kernels.into_iter().map(entry).collect(),
            preprocessed: Arc::new(module.preprocessed),
        }))
    }

    /// The names of the source and its headers, of which some may not be files.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.sources.names().map(Path::new)
    }

    /// The compiler's warnings.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }

    /// The names of all its kernels, those outside the subset included, in the order of the source.
    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.0.kernels.iter().map(|entry| entry.name.as_str())
    }

    /// A kernel, or the reasons why it is outside the subset. A refusal does not affect the other kernels.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        self.kernel_at(name, Level::Stream)
    }

    /// Like [`Program::kernel`], at a chosen level of the subset.
    pub fn kernel_at(&self, name: &str, level: Level) -> Result<Kernel> {
        let Some(position) = self.kernel_names().position(|known| known == name) else {
            return Err(Error::NoSuchKernel {
                name: name.into(),
                known: self.kernel_names().map(Into::into).collect(),
            });
        };
        let Module { sources, kernels, preprocessed, .. } = &*self.0;
        let entry = &kernels[position];
        let checked = entry.checked[level as usize]
            .get_or_init(|| Kernel::new(entry.compiled.clone(), level, sources, preprocessed, position));
        Ok(checked.clone()?)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.kernel_names().collect::<Vec<_>>()).finish()
    }
}

/// A kernel that is inside the subset. Clones share it, and share what a device has compiled for it.
#[derive(Clone)]
pub struct Kernel(pub(super) Arc<Accepted>);

pub(super) struct Accepted {
    pub checked: Arc<Checked>,
    pub sources: Arc<Sources>,
    /// The program that it is in, and its position among the kernels there.
    program: Arc<Preprocessed>,
    position: usize,
    /// Its form for ids from 2^31 on, once a launch has had any.
    for_any_ids: OnceLock<std::result::Result<Kernel, Diagnostics>>,
}

impl Kernel {
    fn new(
        compiled: std::result::Result<Arc<ir::Kernel>, Vec<Diagnostic>>,
        level: Level,
        sources: &Arc<Sources>,
        program: &Arc<Preprocessed>,
        position: usize,
    ) -> std::result::Result<Kernel, Diagnostics> {
        let report = |errors: Vec<Diagnostic>| Diagnostics::new(sources, &errors);
        let compiled = compiled.map_err(report)?;
        Ok(Kernel(Arc::new(Accepted {
            checked: Arc::new(check::check(&compiled, level).map_err(report)?),
            sources: Arc::clone(sources),
            program: Arc::clone(program),
            position,
            for_any_ids: OnceLock::new(),
        })))
    }

    /// The form of the kernel that is right for a range.
    pub(super) fn for_range(&self, range: &NdRange) -> Result<&Kernel> {
        if range.end() <= front::USUAL_ID_LIMIT {
            return Ok(self);
        }
        let Accepted { sources, program, position, for_any_ids, .. } = &*self.0;
        let kernel = for_any_ids.get_or_init(|| {
            // Less can be proved of such ids, so a stream kernel may no longer be seen to be one.
            let compiled = front::kernel_for_any_ids(program, *position);
            Kernel::new(compiled.map(Arc::new), Level::Extended, sources, program, *position)
        });
        Ok(kernel.as_ref().map_err(Diagnostics::clone)?)
    }

    /// Its name in the source.
    pub fn name(&self) -> &str {
        &self.0.checked.kernel.name
    }

    /// Its parameters, in order.
    pub fn parameters(&self) -> &[Param] {
        let kernel = &self.0.checked.source;
        &kernel.params[..kernel.declared - usize::from(kernel.printer.is_some())]
    }

    /// The bytes of the `local` variables that it uses, for each work-group. Its `local` arguments come on top.
    pub fn local_bytes(&self) -> usize {
        self.0.checked.kernel.local_variables().map(|bytes| bytes as usize).sum()
    }

    /// Whether it may store to the buffer or image at this position among its parameters.
    pub fn writes(&self, parameter: usize) -> bool {
        u32::try_from(parameter).is_ok_and(|index| self.0.checked.writes(ParamId(index)))
    }

    /// The type of the parameter at this position, if it is an image.
    pub fn image_type(&self, parameter: usize) -> Option<ImageType> {
        let images = &self.0.checked.source.images;
        images.iter().find_map(|&(image, image_type)| (image.index() == parameter).then_some(image_type))
    }

    /// The members of the struct that the parameter at this position is or points to. A union has none, and nor has a
    /// struct of over 64 KiB. In a program that is loaded from a binary, their names are numbers.
    pub fn members(&self, parameter: usize) -> &[ir::Member] {
        self.0.checked.source.members.get(parameter).map_or(&[], Vec::as_slice)
    }

    /// The highest dimension whose id it uses, plus one; at least 1.
    pub fn dimensions(&self) -> usize {
        self.0.checked.dimensions as usize
    }

    /// Its `reqd_work_group_size` attribute.
    pub fn required_local_size(&self) -> Option<[usize; 3]> {
        self.0.checked.kernel.required_group_size.map(|size| size.map(|extent| extent as usize))
    }

    /// Its `work_group_size_hint` attribute, which has no effect.
    pub fn local_size_hint(&self) -> Option<[usize; 3]> {
        self.0.checked.kernel.group_size_hint.map(|size| size.map(|extent| extent as usize))
    }

    /// The type in its `vec_type_hint` attribute, which has no effect.
    pub fn vector_hint(&self) -> Option<&str> {
        self.0.checked.source.vector_hint.as_deref()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.name()).finish()
    }
}
