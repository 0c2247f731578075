//! The types that C's arguments are converted to before a function sees them.

use std::ffi::{CStr, c_char, c_void};

use opencl_sys as cl;

use crate::icd::handle::{Kind, Object, Shared};
use crate::icd::{Result, require};

pub trait Parameter: Sized {
    /// Its type in C.
    type Raw;

    /// # Safety
    ///
    /// `raw` is what the OpenCL specification allows for such a parameter, or null.
    unsafe fn convert(raw: Self::Raw) -> Result<Self>;
}

macro_rules! unchanged {
    ($($type:ty),*) => {$(
        impl Parameter for $type {
            type Raw = Self;

            unsafe fn convert(raw: Self) -> Result<Self> {
                Ok(raw)
            }
        }
    )*};
}

pub type ContextCallback = unsafe extern "C" fn(*const c_char, *const c_void, usize, *mut c_void);
pub type EventCallback = unsafe extern "C" fn(cl::cl_event, cl::cl_int, *mut c_void);
/// For a program or a memory object.
pub type ObjectCallback = unsafe extern "C" fn(*mut c_void, *mut c_void);

unchanged!(i32, u32, u64, usize, Option<ContextCallback>, Option<EventCallback>, Option<ObjectCallback>);

impl<T: Kind> Parameter for Shared<T> {
    type Raw = *mut c_void;

    unsafe fn convert(raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Object::from_handle(raw) }
    }
}

/// An origin or a region.
impl Parameter for [usize; 3] {
    type Raw = *const usize;

    unsafe fn convert(raw: *const usize) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { raw.cast::<Self>().as_ref() }.copied().ok_or(cl::CL_INVALID_VALUE)
    }
}

impl Parameter for Option<String> {
    type Raw = *const c_char;

    unsafe fn convert(raw: *const c_char) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok((!raw.is_null()).then(|| unsafe { CStr::from_ptr(raw) }.to_string_lossy().into_owned()))
    }
}

macro_rules! structs {
    ($($type:ty),*) => {$(
        impl Parameter for Option<$type> {
            type Raw = *const $type;

            unsafe fn convert(raw: *const $type) -> Result<Self> {
                // SAFETY: the caller's promise.
                Ok(unsafe { raw.as_ref() }.copied())
            }
        }
    )*};
}

structs!(cl::cl_image_format, cl::cl_image_desc);

/// Where the client wants one value, if it does.
pub struct Out<T>(*mut T);

impl<T> Parameter for Out<T> {
    type Raw = *mut T;

    unsafe fn convert(raw: *mut T) -> Result<Self> {
        Ok(Out(raw))
    }
}

impl<T> Out<T> {
    pub fn is_wanted(&self) -> bool {
        !self.0.is_null()
    }

    pub fn set(&self, value: T) {
        if self.is_wanted() {
            // SAFETY: promised to `convert`.
            unsafe { self.0.write(value) }
        }
    }
}

/// A pointer whose extent other arguments give, so that each use of it is `unsafe`.
impl<T> Parameter for *const T {
    type Raw = Self;

    unsafe fn convert(raw: Self) -> Result<Self> {
        Ok(raw)
    }
}

/// As above.
impl<T> Parameter for *mut T {
    type Raw = Self;

    unsafe fn convert(raw: Self) -> Result<Self> {
        Ok(raw)
    }
}

/// A list that is null exactly when it is empty.
///
/// # Safety
///
/// `start` is null, or has `count` values that outlive the slice.
pub unsafe fn list<'a, T>(count: u32, start: *const T) -> Result<&'a [T]> {
    require(start.is_null() == (count == 0), cl::CL_INVALID_VALUE)?;
    // SAFETY: the caller's promise.
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count as usize) } })
}

/// # Safety
///
/// As for [`list`], and each handle is live or null.
pub unsafe fn objects<T: Kind>(count: u32, handles: *const *mut c_void) -> Result<Vec<Shared<T>>> {
    // SAFETY: the caller's promise.
    unsafe { list(count, handles)?.iter().map(|&handle| Object::from_handle(handle)).collect() }
}

/// Gives as many of `values` as there is room for, and the number of them all.
///
/// # Safety
///
/// `start` is null, or has room for `room` values.
pub unsafe fn give_list<T: Copy>(values: &[T], room: u32, start: *mut T, count: Out<u32>) -> Result<()> {
    if !start.is_null() {
        require(room > 0, cl::CL_INVALID_VALUE)?;
        // SAFETY: the caller's promise.
        unsafe { start.copy_from_nonoverlapping(values.as_ptr(), values.len().min(room as usize)) };
    }
    count.set(values.len() as u32);
    Ok(())
}

/// The pointer that a client wants passed to its callback, on whichever thread.
#[derive(Clone, Copy)]
pub struct UserData(*mut c_void);

// SAFETY: it is only handed back, and OpenCL requires callbacks to be thread-safe.
unsafe impl Send for UserData {}
// SAFETY: as above.
unsafe impl Sync for UserData {}

impl Parameter for UserData {
    type Raw = *mut c_void;

    unsafe fn convert(raw: *mut c_void) -> Result<Self> {
        Ok(UserData(raw))
    }
}

impl UserData {
    pub fn get(self) -> *mut c_void {
        self.0
    }

    pub fn require_callback(self, has_callback: bool) -> Result<()> {
        require(has_callback || self.0.is_null(), cl::CL_INVALID_VALUE)
    }
}
