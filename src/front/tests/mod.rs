//! Tests of what only the front end can show: the shape of the IR, and limits. The values that programs compute are
//! tested by the files in `tests/language`.

use super::{Options, compile};
use crate::ir::{self, Value};

#[test]
fn the_ready_kernels_lower_to_valid_graphs() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/kernels")).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "cl") {
            let kernel = lowered(&std::fs::read_to_string(path).unwrap());
            assert!(!kernel.outputs.is_empty());
        }
    }
}

fn roots(kernel: &ir::Kernel) -> Vec<Value> {
    kernel.outputs.iter().map(|output| output.1).collect()
}

fn lowered(source: &str) -> ir::Kernel {
    let kernel = compile("test.cl", source, &Options::default()).unwrap().kernels.remove(0).1.unwrap();
    ir::verify(&kernel.graph, &roots(&kernel)).unwrap();
    kernel
}
