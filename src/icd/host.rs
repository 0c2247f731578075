//! Host memory that a command reads or writes after its address has crossed to the GL thread.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr::NonNull;

use opencl_sys as cl;

use super::Result;

/// The size of `long16`, OpenCL's largest type.
pub const ALIGNMENT: usize = 128;

/// Bytes that the client has lent.
#[derive(Clone, Copy)]
pub struct Loan(NonNull<[u8]>);

// SAFETY: a loan is not tied to a thread, and `Loan::new` has its maker promise that no accesses race.
unsafe impl Send for Loan {}
// SAFETY: as above.
unsafe impl Sync for Loan {}

impl Loan {
    /// # Safety
    ///
    /// `start` is null, or has `len` bytes that stay valid for as long as the loan is used. Nothing else writes the
    /// bytes that are being accessed through it, and only writable ones are written.
    pub unsafe fn new(start: *const c_void, len: usize) -> Result<Loan> {
        let start = NonNull::new(start.cast_mut().cast()).filter(|_| isize::try_from(len).is_ok());
        Ok(Loan(NonNull::slice_from_raw_parts(start.ok_or(cl::CL_INVALID_VALUE)?, len)))
    }

    pub fn address(self) -> *mut c_void {
        self.0.as_ptr().cast()
    }

    pub fn part(self, start: usize, len: usize) -> Loan {
        assert!(start <= self.0.len() && len <= self.0.len() - start, "a part lies inside its loan");
        // SAFETY: `start` is inside the loan.
        Loan(NonNull::slice_from_raw_parts(unsafe { self.0.cast::<u8>().add(start) }, len))
    }

    pub fn read<T>(self, reader: impl FnOnce(&[u8]) -> T) -> T {
        // SAFETY: promised to `Loan::new`.
        reader(unsafe { self.0.as_ref() })
    }

    pub fn write<T>(mut self, writer: impl FnOnce(&mut [u8]) -> T) -> T {
        // SAFETY: promised to `Loan::new`.
        writer(unsafe { self.0.as_mut() })
    }
}

/// Memory of ours that a client may map.
pub struct Allocation {
    bytes: Loan,
    layout: Layout,
}

impl Allocation {
    pub fn new(len: usize) -> Result<Allocation> {
        let layout = Layout::from_size_align(len.max(1), ALIGNMENT).map_err(|_| cl::CL_OUT_OF_HOST_MEMORY)?;
        // SAFETY: the layout is not empty. Commands that use the loan keep its memory object, and so this, alive, and
        // OpenCL forbids a client to touch bytes while they are being mapped or unmapped.
        let bytes = unsafe { Loan::new(alloc::alloc_zeroed(layout).cast(), len) };
        Ok(Allocation { bytes: bytes.map_err(|_| cl::CL_OUT_OF_HOST_MEMORY)?, layout })
    }

    pub fn loan(&self) -> Loan {
        self.bytes
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the memory came from this allocator, with this layout.
        unsafe { alloc::dealloc(self.bytes.address().cast(), self.layout) }
    }
}

/// Has the C library call `handler` when the process exits, before the handlers that it already has.
pub fn at_exit(handler: extern "C" fn()) {
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
    }
    atexit(handler);
}
