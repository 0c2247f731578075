//! A driver that fails, made by wrapping the real one's functions. Each fault must become an error, never a result.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_void;
use std::ops::Range;
use std::sync::OnceLock;

use fragcl::{Buffer, Device, DeviceOptions, Error, Fault, Interceptor};

use crate::api::{INCREMENT, kernel};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Injected {
    OutOfMemory,
    LostContext,
    IncompleteFramebuffer,
    FailedCompile,
    FailedLink,
    FailedDraw,
    FailedRead,
    DroppedDraw,
    DroppedUpload,
    /// What the driver for R300 does with a shader that is too large.
    DummyShader,
}

thread_local! {
    /// The fault, and how many calls that it would affect still succeed.
    static INJECTED: Cell<Option<(Injected, u32)>> = const { Cell::new(None) };
    /// The draws so far, and the numbers of those that are dropped.
    static DRAWS: Cell<(u32, [u32; 2])> = const { Cell::new((0, [0; 2])) };
    static DREW_DUMMY: Cell<bool> = const { Cell::new(false) };
    static ERROR_FLAG: Cell<u32> = const { Cell::new(0) };
    pub static LIVE_OBJECTS: Cell<i32> = const { Cell::new(0) };
}

const INVALID_OPERATION: u32 = 0x0502;
const OUT_OF_MEMORY: u32 = 0x0505;
const CONTEXT_LOST: u32 = 0x0507;
const FRAMEBUFFER_UNSUPPORTED: u32 = 0x8cdd;

fn strikes(fault: Injected) -> bool {
    let Some((_, spared)) = INJECTED.get().filter(|&(injected, _)| injected == fault) else { return false };
    INJECTED.set(Some((fault, spared.saturating_sub(1))));
    spared == 0
}

/// Defines a replacement for each function. `$real()` makes the original call.
macro_rules! wrappers {
    ($($name:literal ($($argument:ident: $type:ty),*) -> $result:ty = |$real:ident| $body:expr;)*) => {
        fn replace(name: &std::ffi::CStr, address: *const c_void) -> *const c_void {
            $(if name == $name {
                type Function = unsafe extern "system" fn($($type),*) -> $result;
                static REAL: OnceLock<Function> = OnceLock::new();
                // SAFETY: this is the function's type in the OpenGL ES headers, and every driver has it.
                REAL.get_or_init(|| unsafe { std::mem::transmute::<*const c_void, Function>(address) });
                extern "system" fn wrapper($($argument: $type),*) -> $result {
                    // SAFETY: the caller's arguments are passed on unchanged.
                    let $real = || unsafe { REAL.wait()($($argument),*) };
                    $body
                }
                return wrapper as *const c_void;
            })*
            address
        }
    };
}

wrappers! {
    c"glGetError"() -> u32 = |real| if strikes(Injected::LostContext) { CONTEXT_LOST } else { ERROR_FLAG.take().max(real()) };
    c"glTexImage2D"(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: u32, h: u32, i: *const c_void) -> () =
        |real| if strikes(Injected::OutOfMemory) { ERROR_FLAG.set(OUT_OF_MEMORY) } else { real() };
    c"glTexSubImage2D"(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: u32, h: u32, i: *const c_void) -> () =
        |real| if !strikes(Injected::DroppedUpload) { real() };
    c"glReadPixels"(a: i32, b: i32, c: i32, d: i32, e: u32, f: u32, g: *mut c_void) -> () =
        |real| {
            if strikes(Injected::FailedRead) { ERROR_FLAG.set(OUT_OF_MEMORY) } else { real() }
            if DREW_DUMMY.take() {
                // SAFETY: the caller has room for at least one pixel.
                unsafe { g.cast::<[u8; 4]>().write([0, 0, 0, 255]) };
            }
        };
    c"glCheckFramebufferStatus"(a: u32) -> u32 =
        |real| if strikes(Injected::IncompleteFramebuffer) { FRAMEBUFFER_UNSUPPORTED } else { real() };
    c"glCompileShader"(a: u32) -> () = |real| if !strikes(Injected::FailedCompile) { real() };
    c"glLinkProgram"(a: u32) -> () = |real| if !strikes(Injected::FailedLink) { real() };
    c"glDrawArrays"(a: u32, b: i32, c: i32) -> () = |real| {
        let (number, [first, end]) = DRAWS.get();
        DRAWS.set((number + 1, [first, end]));
        if strikes(Injected::FailedDraw) {
            ERROR_FLAG.set(INVALID_OPERATION);
        } else if !strikes(Injected::DroppedDraw) && !(first..end).contains(&number) {
            DREW_DUMMY.set(strikes(Injected::DummyShader));
            real();
        }
    };
    c"glGenTextures"(count: i32, a: *mut u32) -> () = |real| counted(count, real);
    c"glDeleteTextures"(count: i32, a: *const u32) -> () = |real| counted(-count, real);
    c"glCreateProgram"() -> u32 = |real| counted(1, real);
    c"glDeleteProgram"(a: u32) -> () = |real| counted(-1, real);
}

fn counted<T>(objects: i32, call: impl FnOnce() -> T) -> T {
    LIVE_OBJECTS.set(LIVE_OBJECTS.get() + objects);
    call()
}

pub fn wrapped(profile: &str, trust_driver: bool) -> Device {
    INJECTED.set(None);
    // SAFETY: each wrapper has its function's signature, and either calls it or touches no memory.
    let interceptor = Some(unsafe { Interceptor::new(replace) });
    Device::open(&DeviceOptions {
        profile: Some(profile.into()),
        trust_driver,
        interceptor,
        ..DeviceOptions::default()
    })
    .unwrap()
}

/// Does something while a fault strikes, after sparing some calls.
fn during<T>(fault: Injected, spared: u32, action: impl FnOnce() -> T) -> T {
    INJECTED.set(Some((fault, spared)));
    let result = action();
    INJECTED.set(None);
    result
}

/// Does something while some of its draws are dropped. Also returns how many it asked for.
pub fn dropping_draws<T>(dropped: Range<u32>, action: impl FnOnce() -> T) -> (T, u32) {
    DRAWS.set((0, [dropped.start, dropped.end]));
    (action(), DRAWS.take().0)
}

/// Does something while all of its uploads and draws are dropped.
pub fn dropping_everything<T>(action: impl FnOnce() -> T) -> T {
    during(Injected::DroppedUpload, 0, || dropping_draws(0..u32::MAX, action).0)
}

#[test]
fn each_fault_is_named_and_the_device_recovers() {
    type Expected = fn(&Fault) -> bool;
    let cases: [(Injected, Expected); 6] = [
        (Injected::OutOfMemory, |fault| *fault == Fault::OutOfMemory),
        (Injected::IncompleteFramebuffer, |fault| *fault == Fault::IncompleteFramebuffer(FRAMEBUFFER_UNSUPPORTED)),
        (Injected::FailedCompile, |fault| matches!(fault, Fault::ShaderRefused(_))),
        (Injected::FailedLink, |fault| matches!(fault, Fault::ShaderRefused(_))),
        (Injected::FailedDraw, |fault| *fault == Fault::Other(INVALID_OPERATION)),
        (Injected::DroppedDraw, |fault| *fault == Fault::DrawSkipped),
    ];
    for (injected, is_expected) in cases {
        let (device, increment) = (wrapped("native", false), kernel(INCREMENT));
        let mut data = device.upload(&[1, 2, 3]).unwrap();
        let outcome = during(injected, 0, || device.run(&increment, 3, (&mut data,)));
        assert!(matches!(&outcome, Err(Error::Driver(fault)) if is_expected(fault)), "{injected:?}: {outcome:?}");
        assert_eq!(data.to_vec().unwrap(), [1, 2, 3], "{injected:?}");
        device.run(&increment, 3, (&mut data,)).unwrap();
        assert_eq!(data.to_vec().unwrap(), [2, 3, 4], "{injected:?}");
    }
}

#[test]
fn a_fault_at_any_point_leaves_each_buffer_as_it_was_or_lost() {
    // With one output a draw, this takes several passes: one in place, one over a part, and one over everything.
    let three = kernel(
        "kernel void k(global int *sums, global int *some, global int *all) {
            int i = get_global_id(0);
            sums[i] += i;
            if (i < 2) some[i] = 7;
            all[i] = 9;
        }",
    );
    let (before, after) = ([1; 4], [[1, 2, 3, 4], [7, 7, 1, 1], [9; 4]]);
    let (device, increment) = (wrapped("gles2", false), kernel(INCREMENT));
    let mut losses = 0;
    for injected in
        [Injected::FailedCompile, Injected::OutOfMemory, Injected::IncompleteFramebuffer, Injected::FailedDraw]
    {
        for spared in 0.. {
            let mut buffers: [Buffer<i32>; 3] = [(); 3].map(|()| device.upload(&before).unwrap());
            if spared % 2 == 1 {
                for buffer in &mut buffers {
                    buffer.fill(.., 0).unwrap();
                    device.run(&increment, 4, (buffer,)).unwrap();
                }
            }
            let [sums, some, all] = &mut buffers;
            if during(injected, spared, || device.run(&three, 4, (sums, some, all))).is_ok() {
                assert_eq!(buffers.map(|buffer| buffer.to_vec().unwrap()), after, "{injected:?} after {spared}");
                break;
            }
            for mut buffer in buffers {
                if let Err(Error::Lost) = buffer.to_vec() {
                    losses += 1;
                    assert!(matches!(device.run(&increment, 4, (&mut buffer,)), Err(Error::Lost)));
                    assert!(matches!(buffer.write(0, &[1]), Err(Error::Lost)));
                    buffer.write(0, &before).unwrap();
                }
                assert_eq!(buffer.to_vec().unwrap(), before, "{injected:?} after {spared}");
            }
        }
    }
    assert!(losses > 0);
}

#[test]
fn a_failed_read_gives_no_values() {
    let device = wrapped("native", false);
    let mut data = device.upload(&[1, 2, 3]).unwrap();
    device.run(&kernel(INCREMENT), 3, (&mut data,)).unwrap();
    assert!(matches!(during(Injected::FailedRead, 0, || data.to_vec()), Err(Error::Driver(Fault::OutOfMemory))));
    assert_eq!(data.to_vec().unwrap(), [2, 3, 4]);
}

#[test]
fn a_lost_context_stays_lost() {
    let (device, increment) = (wrapped("native", false), kernel(INCREMENT));
    let mut data = device.upload(&[1, 2, 3]).unwrap();
    device.run(&increment, 3, (&mut data,)).unwrap();
    assert!(matches!(during(Injected::LostContext, 0, || device.finish()), Err(Error::Driver(Fault::ContextLost))));
    assert!(matches!(data.to_vec(), Err(Error::Driver(Fault::ContextLost))));
    assert!(matches!(device.run(&increment, 3, (&mut data,)), Err(Error::Driver(Fault::ContextLost))));
}

#[test]
fn no_result_is_mistaken_for_a_skipped_draw() {
    let fill = "kernel void k(uchar byte, global uchar *out) { out[get_global_id(0)] = byte; }";
    for byte in [0, 0x5a, 0xa5, 0xff_u8] {
        let device = wrapped("native", false);
        let mut out = device.zeros::<u8>(64).unwrap();
        device.run(&kernel(fill), 64, (byte, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [byte; 64]);
    }
}

#[test]
fn a_dummy_shader_is_told_from_one_that_really_draws_black() {
    let (device, increment) = (wrapped("r500", false), kernel(INCREMENT));
    let mut data = device.upload(&[1, 2, 3]).unwrap();
    let outcome = during(Injected::DummyShader, 0, || device.run(&increment, 3, (&mut data,)));
    assert!(matches!(outcome, Err(Error::Driver(Fault::DrawSkipped))), "{outcome:?}");

    let (device, black) = (wrapped("r500", false), i32::from_le_bytes([0, 0, 0, 255]));
    let mut data = device.upload(&[black - 1, 2, 3]).unwrap();
    device.run(&increment, 3, (&mut data,)).unwrap();
    assert_eq!(data.to_vec().unwrap(), [black, 3, 4]);
}

#[test]
fn a_trusted_driver_is_asked_for_no_proof() {
    let device = wrapped("native", true);
    let mut data = device.upload(&[1, 2, 3]).unwrap();
    during(Injected::DroppedDraw, 0, || device.run(&kernel(INCREMENT), 3, (&mut data,))).unwrap();
}

#[test]
fn objects_stay_bounded_and_go_with_the_device() {
    let at_start = LIVE_OBJECTS.get();
    let (device, increment) = (wrapped("native", false), kernel(INCREMENT));
    for len in 1..400 {
        let mut data = device.zeros::<i32>(len * 64).unwrap();
        device.run(&increment, data.len(), (&mut data,)).unwrap();
        assert!(LIVE_OBJECTS.get() - at_start < 400);
    }
    assert!(LIVE_OBJECTS.get() > at_start);
    drop(device);
    assert_eq!(LIVE_OBJECTS.get(), at_start);
}
