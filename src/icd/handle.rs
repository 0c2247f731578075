//! The header that every OpenCL object starts with, and the way between `Arc`s and C's handles.
//!
//! A handle is the address of an [`Object`]. The client's references are the `Arc`'s own, so an object that a command or
//! another object still uses outlives its last release.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::cl_int;

use super::api::DISPATCH;
use super::{Result, require};

/// A type that clients hold handles to.
pub trait Kind: Send + Sync + Sized + 'static {
    /// The error for a handle that is not of this type. It doubles as the type's tag.
    const INVALID: cl_int;

    /// Called after the last release, while the handle is still an address that no other object has.
    fn destroy(_: &mut Object<Self>) {}
}

#[repr(C)]
struct Header {
    /// The loader finds every function through the first word of a handle.
    dispatch: &'static cl_icd_dispatch,
    tag: AtomicI32,
}

#[repr(C)]
pub struct Object<T: Kind> {
    header: Header,
    value: T,
}

pub type Shared<T> = Arc<Object<T>>;

impl<T: Kind> Object<T> {
    pub const fn new(value: T) -> Self {
        Object { header: Header { dispatch: &DISPATCH, tag: AtomicI32::new(T::INVALID) }, value }
    }

    pub fn shared(value: T) -> Shared<T> {
        Arc::new(Object::new(value))
    }

    /// The handle, without a new reference.
    pub fn handle(&self) -> *mut c_void {
        std::ptr::from_ref(self).cast_mut().cast()
    }

    /// The handle, with a reference that the client now owns.
    pub fn into_handle(self: Arc<Self>) -> *mut c_void {
        Arc::into_raw(self).cast_mut().cast()
    }

    /// A new reference to the object behind a handle.
    ///
    /// # Safety
    ///
    /// `handle` is null, or a live handle of any type.
    pub unsafe fn from_handle(handle: *mut c_void) -> Result<Shared<T>> {
        // SAFETY: a handle of any platform starts with a dispatch table's address.
        let is_ours = !handle.is_null() && std::ptr::eq(unsafe { *handle.cast::<*const _>() }, &DISPATCH);
        // SAFETY: with our table, the rest of the header is there too.
        require(is_ours && unsafe { &*handle.cast::<Header>() }.tag.load(Ordering::Relaxed) == T::INVALID, T::INVALID)?;
        // SAFETY: the tag shows that the handle came from a live `Shared<T>`.
        unsafe {
            Arc::increment_strong_count(handle.cast::<Self>());
            Ok(Arc::from_raw(handle.cast()))
        }
    }
}

impl<T: Kind> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Kind> Drop for Object<T> {
    fn drop(&mut self) {
        // A use after the last release is the client's fault, but this turns most into an error code.
        self.header.tag.store(0, Ordering::Relaxed);
        T::destroy(self);
    }
}
