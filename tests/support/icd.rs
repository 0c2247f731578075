//! The OpenCL driver that is linked into this binary. A loader passes calls on by a handle's own table, so it needs no
//! vendor file, and works beside PoCL.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::null_mut;

unsafe extern "C" {
    fn clIcdGetPlatformIDsKHR(room: u32, platforms: *mut *mut c_void, count: *mut u32) -> i32;
}

pub fn platform() -> *mut c_void {
    let mut platform = null_mut();
    // SAFETY: there is room for one platform.
    assert_eq!(unsafe { clIcdGetPlatformIDsKHR(1, &mut platform, null_mut()) }, 0);
    platform
}
