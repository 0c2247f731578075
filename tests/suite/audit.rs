//! A driver that miscompiles, made by editing shaders on their way to the real one. No wrong value may become a result.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::sync::OnceLock;

use fragcl::stream::Stream;
use fragcl::{Buffer, Device, DeviceOptions, Error, Fault, Interceptor};

use crate::api::{INCREMENT, kernel};
use crate::corpus;
use crate::runner::{check_all, run_cases};
use crate::support::file::TestFile;

const PROFILES: [&str; 2] = ["native", "gles2"];

/// Makes the text of a fragment shader into what the driver takes it for.
type Bug = fn(&str) -> String;

thread_local! {
    static BUG: Cell<Bug> = const { Cell::new(str::to_owned) };
}

type ShaderSource = unsafe extern "system" fn(u32, i32, *const *const u8, *const i32);
static SHADER_SOURCE: OnceLock<ShaderSource> = OnceLock::new();

extern "system" fn shader_source(shader: u32, _: i32, texts: *const *const u8, lengths: *const i32) {
    // SAFETY: fragcl passes one string, with its length.
    let text = String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(*texts, *lengths as usize) });
    let text = if text.contains("invariant") { BUG.get()(&text) } else { text.into_owned() };
    // SAFETY: so does this.
    unsafe { SHADER_SOURCE.wait()(shader, 1, &text.as_ptr(), &(text.len() as i32)) }
}

fn replace(name: &CStr, address: *const c_void) -> *const c_void {
    if name != c"glShaderSource" {
        return address;
    }
    // SAFETY: this is the function's type in the OpenGL ES headers.
    SHADER_SOURCE.get_or_init(|| unsafe { std::mem::transmute::<*const c_void, ShaderSource>(address) });
    shader_source as *const c_void
}

fn open_with(options: DeviceOptions) -> Device {
    BUG.set(str::to_owned);
    // SAFETY: the wrapper has its function's signature.
    Device::open(&DeviceOptions { interceptor: Some(unsafe { Interceptor::new(replace) }), ..options }).unwrap()
}

fn open(profile: &str) -> Device {
    open_with(DeviceOptions { profile: Some(profile.into()), ..DeviceOptions::default() })
}

/// Changes the second byte of the first output, where a condition holds.
fn spoiled(shader: &str, condition: &str) -> String {
    let change = match shader.contains("output0") {
        true => "output0.x ^= 0x8000u",
        false => "gl_FragColor.y += gl_FragColor.y < 0.5 ? 0.5 : -0.5",
    };
    format!("{} if ({condition}) {change}; }}", shader.trim_end().trim_end_matches('}'))
}

fn always(shader: &str) -> String {
    spoiled(shader, "true")
}

/// A bug that one of the workarounds for other drivers of GLSL ES 1.00 happens to avoid.
fn unless_cautious(shader: &str) -> String {
    if shader.contains("uniform float zero[") { shader.to_owned() } else { always(shader) }
}

/// With one output a draw, this takes several passes: one in place, one over a part, and one over everything.
const THREE_OUTPUTS: &str = "kernel void k(global int *sums, global int *some, global int *all) {
    int i = get_global_id(0);
    sums[i] += i;
    if (i < 2) some[i] = 7;
    all[i] = i * 77;
}";

/// Three buffers of ones, which are on the GPU or still on the host.
fn ones(device: &Device, on_gpu: bool) -> [Buffer<i32>; 3] {
    [(); 3].map(|()| {
        let mut buffer = device.upload(&[i32::from(!on_gpu); 4]).unwrap();
        if on_gpu {
            device.run(&kernel(INCREMENT), 4, (&mut buffer,)).unwrap();
        }
        buffer
    })
}

#[test]
fn a_wrong_shader_gives_way_to_a_cautious_one() {
    for (profile, on_gpu) in ["gles2", "gc-nano"].into_iter().flat_map(|profile| [(profile, false), (profile, true)]) {
        let (device, three) = (open(profile), kernel(THREE_OUTPUTS));
        let [mut sums, mut some, mut all] = ones(&device, on_gpu);
        BUG.set(unless_cautious);
        for _ in 0..2 {
            device.run(&three, 4, (&mut sums, &mut some, &mut all)).unwrap();
        }
        assert_eq!([sums, some, all].map(|it| it.to_vec().unwrap()), [[1, 3, 5, 7], [7, 7, 1, 1], [0, 77, 154, 231]]);
        assert_eq!(device.statistics().failed_audits, 1);
    }
}

#[test]
fn a_driver_that_stays_wrong_is_named_and_loses_nothing() {
    let in_one_pass: Bug = |shader| if shader.contains("77") { always(shader) } else { shader.to_owned() };
    for (profile, on_gpu) in PROFILES.into_iter().flat_map(|profile| [(profile, false), (profile, true)]) {
        for bug in [always, in_one_pass] {
            let (device, three) = (open(profile), kernel(THREE_OUTPUTS));
            let [mut sums, mut some, mut all] = ones(&device, on_gpu);
            BUG.set(bug);
            for _ in 0..2 {
                let error = device.run(&three, 4, (&mut sums, &mut some, &mut all)).unwrap_err();
                assert!(matches!(error, Error::Driver(Fault::WrongValues(_))), "{error}");
                assert!(error.to_string().contains(&device.info().renderer) && error.to_string().contains("report"));
                assert_eq!([&sums, &some, &all].map(|it| it.to_vec().unwrap()), [[1; 4]; 3]);
            }
            BUG.set(str::to_owned);
            device.run(&kernel(INCREMENT), 4, (&mut sums,)).unwrap();
            assert_eq!(sums.to_vec().unwrap(), [2; 4]);
        }
    }
}

#[test]
fn the_driver_is_still_blamed_when_no_cautious_shader_fits() {
    let (device, saxpy) = (open("gc-nano"), kernel(&include_str!("../../kernels/saxpy.cl").replace("saxpy", "k")));
    BUG.set(always);
    for len in [1, 100, 5000] {
        let (x, mut y) = (device.upload(&vec![1.5f32; len]).unwrap(), device.upload(&vec![2.5f32; len]).unwrap());
        let outcome = device.run(&saxpy, len, (3.0f32, &x, &mut y));
        assert!(matches!(outcome, Err(Error::Driver(Fault::WrongValues(_)))), "{outcome:?}");
    }
}

#[test]
fn a_few_wrong_fragments_of_a_large_draw_are_found() {
    let bugs: [Bug; 3] = [
        |shader| spoiled(shader, "gl_FragCoord.y > 499.0"),
        |shader| spoiled(shader, "gl_FragCoord.x + gl_FragCoord.y < 1.5"),
        |shader| spoiled(shader, "mod(gl_FragCoord.x, 16.0) > 15.0 && mod(gl_FragCoord.y, 2.0) > 1.0"),
    ];
    let ramp = kernel("kernel void k(global int *out) { out[get_global_id(1) * 600 + get_global_id(0)] = 3; }");
    for bug in bugs {
        let device = open("gles2");
        let mut out = device.zeros::<i32>(600 * 500).unwrap();
        BUG.set(bug);
        assert!(matches!(device.run(&ramp, [600, 500], (&mut out,)), Err(Error::Driver(Fault::WrongValues(_)))));
    }
}

#[test]
fn a_float_may_be_sloppy_but_not_wrong() {
    let source =
        "kernel void k(global float *x) { x[get_global_id(0)] = native_sqrt(native_rsqrt(x[get_global_id(0)])); }";
    let sloppy: Bug = |shader| shader.replace("inversesqrt(", "1.0005 * inversesqrt(");
    let wrong: Bug = |shader| shader.replace("inversesqrt(", "1.05 * inversesqrt(");
    for profile in PROFILES {
        for (bug, passes) in [(sloppy, true), (wrong, false)] {
            let device = open(profile);
            let mut x = device.upload(&[16.0f32, 3.0, 0.7, 1e10]).unwrap();
            BUG.set(bug);
            assert_eq!(device.run(&kernel(source), 4, (&mut x,)).is_ok(), passes);
            assert_eq!(device.statistics().failed_audits == 0, passes);
            assert_ne!(x.to_vec().unwrap()[0], 0.5);
        }
    }
}

/// Each digit of a quotient is an estimate, which a sound GPU may round either way.
#[test]
fn a_wrong_quotient_is_found() {
    let divide =
        kernel("kernel void k(global short *x, global short *y) { x[get_global_id(0)] /= y[get_global_id(0)]; }");
    for (bug, passes) in [(str::to_owned as Bug, true), (always, false)] {
        let device = open("mali400");
        // In fp16, the estimates of the first digits are very near 15 and 5.
        let (mut x, mut y) = (device.upload(&[30_962i16, 30_961]).unwrap(), device.upload(&[1i16, 3]).unwrap());
        BUG.set(bug);
        assert_eq!(device.run(&divide, 2, (&mut x, &mut y)).is_ok(), passes);
        assert_eq!(device.statistics().failed_audits == 0, passes);
        assert_eq!(x.to_vec().unwrap(), [30_962, if passes { 10_320 } else { 30_961 }]);
    }
}

/// Rounded the other way, the eighth sum would end the loop or not.
#[test]
fn a_loop_with_a_float_counter_is_judged() {
    let trips = kernel(
        "kernel void k(float step, global int *out) {
            int count = 0;
            for (float t = 0.0f; t < 5.6f; t += step) count++;
            out[get_global_id(0)] = count;
        }",
    );
    let expected = std::iter::successors(Some(0.0f32), |t| Some(t + 0.7)).take_while(|&t| t < 5.6).count() as i32;
    for (bug, passes) in [(str::to_owned as Bug, true), (always, false)] {
        let device = open("native");
        let mut out = device.zeros::<i32>(4).unwrap();
        BUG.set(bug);
        assert_eq!(device.run(&trips, 4, (0.7f32, &mut out)).is_ok(), passes);
        assert_eq!(out.to_vec().unwrap(), [if passes { expected } else { 0 }; 4]);
    }
}

#[test]
fn an_endless_loop_is_an_error() {
    let odd_ones = kernel(
        "kernel void k(global uint *x) {
            uint state = x[get_global_id(0)];
            while (state != 1) state = state % 2 == 0 ? state / 2 : state;
            x[get_global_id(0)] = state;
        }",
    );
    for profile in ["gc-nano", "rv6xx"] {
        let device = open(profile);
        let mut x = device.upload(&[1u32, 64, 48, 2]).unwrap();
        let outcome = device.run(&odd_ones, 4, (&mut x,));
        assert!(matches!(outcome, Err(Error::Driver(Fault::EndlessLoop))), "{outcome:?}");
        x.write(0, &[1, 64, 32, 2]).unwrap();
        device.run(&odd_ones, 4, (&mut x,)).unwrap();
        assert_eq!(x.to_vec().unwrap(), [1; 4]);
    }
}

#[test]
fn unspecified_values_raise_no_alarm() {
    let unspecified = kernel(
        "kernel void k(global const float *x, global const int *n, global int4 *out) {
            int i = get_global_id(0);
            out[i] = (int4)((int)x[i] >> (uint)x[i], n[n[i]], 1000 / n[i], as_int(x[i] * 0.0f - native_log(x[i])));
        }",
    );
    let floats = [f32::from_bits(0xffc1_2345), f32::INFINITY, -1e30, 3e9, -7.5, -0.0, 1e-40, f32::MAX];
    for profile in PROFILES {
        let device = open(profile);
        let (x, n) = (device.upload(&floats).unwrap(), [0, -1, 8, 9, 1 << 20, i32::MAX, i32::MIN, -77_777]);
        let mut out = device.zeros::<[i32; 4]>(8).unwrap();
        device.run(&unspecified, 8, (&x, &device.upload(&n).unwrap(), &mut out)).unwrap();
        assert!(device.statistics().audited_fragments >= 8);
        assert_eq!(device.statistics().failed_audits, 0);
    }
}

#[test]
fn only_a_sample_of_the_first_launch_is_audited() {
    let (device, increment) = (open("native"), kernel(INCREMENT));
    let mut data = device.zeros::<i32>(1 << 20).unwrap();
    device.run(&increment, data.len(), (&mut data,)).unwrap();
    let audited = device.statistics().audited_fragments;
    assert!((100..10_000).contains(&audited), "{audited}");
    for kernel in [&increment, &increment, &kernel(INCREMENT)] {
        device.run(kernel, data.len(), (&mut data,)).unwrap();
    }
    assert_eq!(device.statistics().audited_fragments, audited);
}

#[test]
fn the_first_four_launches_of_a_small_draw_are_audited() {
    for (good_launches, is_found) in [(1, true), (3, true), (4, false)] {
        let (device, increment) = (open("gles2"), kernel(INCREMENT));
        BUG.set(|shader| spoiled(shader, "gl_FragColor.x > 0.5"));
        let mut data = device.upload(&[0; 4]).unwrap();
        (0..good_launches).for_each(|_| device.run(&increment, 4, (&mut data,)).unwrap());
        data.write(0, &[200; 4]).unwrap();
        let outcome = device.run(&increment, 4, (&mut data,));
        assert_eq!(matches!(outcome, Err(Error::Driver(Fault::WrongValues(_)))), is_found, "{outcome:?}");
        assert_eq!(data.to_vec().unwrap() == [200; 4], is_found);
    }
}

#[test]
fn a_fragment_that_is_too_long_is_given_up() {
    let long = kernel(
        "kernel void k(global uint *x) {
            uint state = x[get_global_id(0)];
            for (int step = 0; step < 50000; step++) state = state * 1664525u + (state >> 7) + step;
            x[get_global_id(0)] = state;
        }",
    );
    let device = open("native");
    let mut x = device.upload(&[1u32; 4]).unwrap();
    device.run(&long, 4, (&mut x,)).unwrap();
    let step = |state: u32, step| state.wrapping_mul(1_664_525).wrapping_add(state >> 7).wrapping_add(step);
    assert_eq!(x.to_vec().unwrap(), [(0..50_000).fold(1, step); 4]);
    assert_eq!(device.statistics().audited_fragments, 0);
}

#[test]
fn a_trusted_driver_is_not_audited() {
    let default = DeviceOptions::default;
    for options in [DeviceOptions { trust_driver: true, ..default() }, DeviceOptions { skip_audit: true, ..default() }]
    {
        let device = open_with(options);
        let mut data = device.upload(&[1]).unwrap();
        BUG.set(always);
        device.run(&kernel(INCREMENT), 1, (&mut data,)).unwrap();
        assert_ne!(data.to_vec().unwrap(), [2]);
    }
}

#[test]
fn a_wrong_copy_goes_through_the_host() {
    for profile in PROFILES {
        let device = open(profile);
        let mut from = device.upload(&Vec::from_iter(0..60_000)).unwrap();
        device.run(&kernel(INCREMENT), from.len(), (&mut from,)).unwrap();
        let mut to = device.zeros::<i32>(50_000).unwrap();
        BUG.set(always);
        to.copy_from(0, &from, 10..50_010).unwrap();
        assert_eq!(to.to_vec().unwrap(), Vec::from_iter(11..50_011));
        assert!(device.statistics().failed_audits > 0);
    }
}

#[test]
fn a_wrong_change_of_layout_goes_through_the_host() {
    let rows = kernel("kernel void k(global int *x) { x[get_global_id(1) * 300 + get_global_id(0)] *= 77; }");
    let device = open("gles2");
    let mut data = device.upload(&Vec::from_iter(0..60_000)).unwrap();
    device.run(&kernel(INCREMENT), data.len(), (&mut data,)).unwrap();
    BUG.set(|shader| if shader.contains("77.0") { shader.to_owned() } else { always(shader) });
    device.run(&rows, [300, 200], (&mut data,)).unwrap();
    assert_eq!(data.to_vec().unwrap(), Vec::from_iter((1..60_001).map(|n| n * 77)));
    assert_eq!(device.statistics().failed_audits, 1);
}

#[test]
fn streams_are_audited() {
    let device = open("gles2");
    BUG.set(unless_cautious);
    let numbers = Stream::upload(&device, &Vec::from_iter(0..1000i32)).unwrap();
    assert_eq!(numbers.sum().unwrap().as_stream().to_vec().unwrap(), [499_500]);
    assert!(device.statistics().failed_audits > 0);
}

/// The audit compares a shader with its own graph, so it cannot see a fault in how the workarounds combine.
#[test]
fn cautious_plans_give_the_right_results() {
    let targets = ["cautious/gc-nano", "cautious/rv6xx"].map(str::to_owned);
    check_all(&corpus::paths("tests/drivers/"), |path| {
        let failures = run_cases(&TestFile::load(path).unwrap(), &targets);
        failures.iter().map(|failure| format!("{path}: {}", failure.message)).collect()
    });
}
