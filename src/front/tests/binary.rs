//! A program means the same after it has been stored.

use std::fs;

use crate::diagnostic::Diagnostic;
use crate::front::{Module, Options, binary, compile};
use crate::ir;

/// Each kernel's name, parameters and IR, or the lines of its errors.
fn meaning(module: &Module) -> Vec<String> {
    let describe = |(name, kernel): &(String, Result<ir::Kernel, Vec<_>>)| match kernel {
        Ok(kernel) => {
            // Those after the source's own are `local` variables, whose names are private.
            let name_of = |index: usize| kernel.params[..kernel.declared].get(index).map(|it| &it.name);
            let parameters: Vec<_> = kernel.params.iter().enumerate().map(|(at, it)| (name_of(at), &it.kind)).collect();
            let tables: Vec<_> = kernel.tables.iter().map(|table| &table.bytes).collect();
            let flags = (kernel.fast_math, kernel.required_group_size);
            // The remarks hold the names of variables.
            let listing = kernel.graph.listing(&kernel.memories(), &|storage| format!("{storage:?}")).to_string();
            let nodes: Vec<_> = listing.lines().map(|line| line.split(';').next()).collect();
            format!("{name} {parameters:?} {tables:?} {flags:?} {nodes:?}")
        }
        Err(errors) => {
            let line = |error: &Diagnostic| module.sources.line(error.span);
            format!("{name} {:?}", errors.iter().map(line).collect::<Vec<_>>())
        }
    };
    module.kernels.iter().map(describe).collect()
}

#[test]
fn every_file_test_means_the_same_as_a_binary() {
    let folders = fs::read_dir("tests").unwrap().flat_map(|entry| fs::read_dir(entry.unwrap().path()));
    let paths = folders.flatten().map(|entry| entry.unwrap().path());
    let mut compared = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "cl")) {
        let source = fs::read_to_string(&path).unwrap();
        let options = source.lines().find_map(|line| line.strip_prefix("// options:")).unwrap_or_default();
        if let Ok(module) = compile(&path.to_string_lossy(), &source, &Options::parse(options).unwrap()) {
            let loaded = binary::load(&module.preprocessed.to_binary(&module.sources, false)).unwrap();
            assert_eq!(meaning(&loaded), meaning(&module), "{}", path.display());
            compared += 1;
        }
    }
    assert!(compared > 50);
}
