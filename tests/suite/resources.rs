//! What launches cost besides time: GPU memory, and shader compiles.

use crate::support::device;
use crate::support::file::TestFile;
use crate::support::platform::{Loaded, Platform};

const PROFILES: [&str; 2] = ["native", "gles2"];

/// These kernels need no temporaries. A buffer that keeps some of its old contents may have one copy.
#[test]
fn gpu_memory_is_within_a_tenth_of_the_data() {
    // The name is that of a buffer which has a second copy: it is updated in place, or drawn in bands to temporaries.
    let launches = [
        ("saxpy", "n=300007", Some("y")),
        ("black_scholes", "n=100003", None),
        ("mandelbrot", "w=301 h=211", None),
        ("sgemm", "n=101 rows=211", Some("c")),
        ("blur", "w=513 h=257", None),
        ("blur", "w=1 h=70000", None),
        ("blur", "w=70000 h=1", None),
        ("sobel", "w=1025 h=301 top=256", None),
        ("heat", "w=513 h=257", Some("out")),
        ("fir", "n=100003 count=8", None),
        ("noise", "n=262145", None),
    ];
    let mut excesses = Vec::new();
    for (kernel, variables, copied) in launches {
        let file = TestFile::of_suite(kernel).unwrap();
        let case = file.templates[0].instantiate(variables).unwrap();
        let copies = |name: &str| if copied == Some(name) { 2 } else { 1 };
        let data: usize = case.buffers.iter().map(|buffer| buffer.contents.len() * copies(&buffer.name)).sum();
        for profile in PROFILES {
            let device = device::open(profile).unwrap();
            let loaded = Loaded::new(&device, &device.build(&file.source).unwrap(), &case).unwrap();
            // Memory that leaks with each launch would show by the third.
            for _ in 0..3 {
                loaded.results().unwrap();
            }
            let peak = device.statistics().peak_gpu_bytes as f64 / data as f64;
            if !(0.5..=1.1).contains(&peak) {
                excesses.push(format!("{kernel} {variables} on {profile}: {peak:.2} times the data"));
            }
        }
    }
    assert!(excesses.is_empty(), "{}", excesses.join("\n"));
}

#[test]
fn a_thousand_lengths_share_a_few_shaders() {
    let file = TestFile::of_suite("saxpy").unwrap();
    for profile in PROFILES {
        let device = device::open(profile).unwrap();
        let saxpy = device.build(&file.source).unwrap().0.kernel("saxpy").unwrap();
        let before = device.statistics().shader_compiles;
        for length in (0..1000).map(|step| 1 + 7 * step) {
            let xs: Vec<_> = (0..length).map(|i| i as f32).collect();
            let (x, mut y) = (device.upload(&xs).unwrap(), device.upload(&xs).unwrap());
            device.run(&saxpy, length, (2.0f32, &x, &mut y)).unwrap();
            assert!(y.to_vec().unwrap().into_iter().eq(xs.iter().map(|x| 3.0 * x)), "{length} items on {profile}");
        }
        let compiles = device.statistics().shader_compiles - before;
        assert!((1..=20).contains(&compiles), "{compiles} compiles on {profile}");
    }
}

#[test]
fn a_software_renderer_says_so() {
    let device = device::open("native").unwrap();
    let renderer = &device.info().renderer;
    let is_software = ["llvmpipe", "softpipe", "SwiftShader"].iter().any(|name| renderer.contains(name));
    assert_eq!(device.info().is_software, is_software, "{renderer}");
}
