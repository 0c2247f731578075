//! The answer to an info query.

use std::ffi::c_void;
use std::sync::Arc;

use bytemuck::NoUninit;
use opencl_sys as cl;

use super::parameter::Out;
use crate::icd::handle::{Kind, Object, Shared};
use crate::icd::{Result, require};

pub enum Answer {
    Bytes(Vec<u8>),
    /// Bytes for a place whose address the client has put where an answer would go: `CL_PROGRAM_BINARIES`.
    Indirect(Vec<u8>),
}

impl Answer {
    pub fn of<T: NoUninit>(value: T) -> Answer {
        Answer::list(&[value])
    }

    pub fn list<T: NoUninit>(values: &[T]) -> Answer {
        Answer::Bytes(bytemuck::cast_slice(values).to_vec())
    }

    pub fn flag(value: bool) -> Answer {
        Answer::of(cl::cl_bool::from(value))
    }

    pub fn text(text: impl AsRef<[u8]>) -> Answer {
        Answer::Bytes([text.as_ref(), &[0]].concat())
    }

    pub fn address(address: Option<*mut c_void>) -> Answer {
        Answer::of(address.map_or(0, |address| address as usize))
    }

    pub fn handle<T: Kind>(object: &Object<T>) -> Answer {
        Answer::address(Some(object.handle()))
    }

    /// Leaves out the reference that the query itself holds.
    pub fn references<T: Kind>(object: &Shared<T>) -> Answer {
        Answer::of(Arc::strong_count(object) as u32 - 1)
    }

    /// # Safety
    ///
    /// `place` is null or has `room` bytes. For an indirect answer it holds null, or the address of enough room.
    pub unsafe fn give(self, room: usize, place: *mut c_void, size: Out<usize>) -> Result<()> {
        let needed = match &self {
            Answer::Bytes(bytes) => bytes.len(),
            Answer::Indirect(_) => size_of::<*mut u8>(),
        };
        require(place.is_null() || room >= needed, cl::CL_INVALID_VALUE)?;
        let (bytes, place) = match self {
            // SAFETY: the caller's promise, and `room` has been checked.
            Answer::Indirect(bytes) if !place.is_null() => (bytes, unsafe { place.cast::<*mut u8>().read_unaligned() }),
            Answer::Bytes(bytes) | Answer::Indirect(bytes) => (bytes, place.cast()),
        };
        if !place.is_null() {
            // SAFETY: as above.
            unsafe { place.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        }
        size.set(needed);
        Ok(())
    }
}
