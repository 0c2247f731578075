//! A few generated shaders, so that a change to the translator shows in review as a change to the GLSL.
//!
//! These prove nothing about results. After reading the difference, accept it with `INSTA_UPDATE=always`.

use crate::support::device;
use crate::support::file::TestFile;
use crate::support::platform::{Loaded, Platform};

#[test]
fn generated_shaders_are_as_reviewed() {
    let launches = [
        ("saxpy", "gles2", "n=4096"),
        ("saxpy", "rv6xx", "n=4096"),
        ("mandelbrot", "gc-nano", "w=16 h=16"),
        ("heat", "rv6xx", "w=64 h=64"),
    ];
    for (kernel, profile, variables) in launches {
        let (file, device) =
            (TestFile::of_suite(kernel).unwrap(), device::open(&format!("interpreter/{profile}")).unwrap());
        let case = file.templates[0].instantiate(variables).unwrap();
        Loaded::new(&device, &device.build(&file.source).unwrap(), &case).unwrap().results().unwrap();
        let shaders: Vec<_> = device.shaders().into_iter().map(|shader| shader.fragment).collect();
        assert!(!shaders.is_empty());
        insta::assert_snapshot!(format!("{kernel}_on_{profile}"), shaders.join("\n"), variables);
    }
}
