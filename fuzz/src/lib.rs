//! What the fuzz targets share. They reach each stage through the public API.

use fragcl::{BuildOptions, Program};

/// Compiles a source whose only header is `self.h`, which is the source again.
pub fn compile(source: &[u8]) -> Option<Program> {
    let options = BuildOptions::default().header("self.h", String::from_utf8_lossy(source));
    let program = shown(Program::build("fuzz.cl", source, &options))?;
    std::hint::black_box(program.warnings().to_string());
    Some(program)
}

/// Formats an error too, as that cuts the source at the error's spans.
pub fn shown<T>(result: fragcl::Result<T>) -> Option<T> {
    result.map_err(|error| std::hint::black_box(error.to_string())).ok()
}

/// A valid program's binary must load, with the same kernels.
pub fn assert_round_trip(program: &Program) {
    let loaded = Program::from_binary(&program.to_binary()).unwrap_or_else(|error| panic!("{error}"));
    assert!(loaded.kernel_names().eq(program.kernel_names()));
}
