//! The parts of the language that a file test cannot set up: null arguments and headers on disk.

use std::fs;

use fragcl::{Argument, BuildOptions, Program};

use crate::api::{devices, kernel};

#[test]
fn a_kernel_can_tell_that_a_buffer_is_null() {
    let masked = kernel(
        "kernel void k(global const int *mask, global int *out) {
            int i = get_global_id(0);
            global const int *odd = i & 1 ? mask : 0;
            out[i] = (mask ? mask[i] : -1) + 10 * (odd == NULL);
        }",
    );
    for device in devices() {
        let (mask, mut out) = (device.upload(&[3, 4]).unwrap(), device.zeros::<i32>(2).unwrap());
        for (mask, expected) in [(Argument::from(&mask), [13, 4]), (Argument::null(), [9, 9])] {
            device.run(&masked, 2, vec![mask, Argument::from(&mut out)]).unwrap();
            assert_eq!(out.to_vec().unwrap(), expected);
        }
    }
}

#[test]
fn headers_are_found_beside_their_includer_and_in_the_options_folders() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("include");
    fs::create_dir(&folder).unwrap();
    fs::write(root.path().join("main.cl"), "#include <outer.h>\n#include \"include/../include/inner.h\"\nKERNEL")
        .unwrap();
    fs::write(folder.join("outer.h"), "#include \"inner.h\"\n#define KERNEL kernel void second(void) {}").unwrap();
    fs::write(folder.join("inner.h"), "#pragma once\nkernel void first(void) {}").unwrap();

    let program = Program::load(root.path().join("main.cl"), &BuildOptions::default().include_dir(folder)).unwrap();
    assert_eq!(program.kernel_names().collect::<Vec<_>>(), ["first", "second"]);
}
