//! Makes C functions of Rust ones. This is the only boundary: arguments are converted here, and panics stop here.
//!
//! OpenCL's functions come in four shapes, which differ in their last parameters. The C type that results is computed
//! from the Rust signature, so the dispatch table checks it against the official one.

use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use opencl_sys as cl;
use opencl_sys::{cl_event, cl_int};

use super::answer::Answer;
use super::parameter::{Out, Parameter};
use super::queue::Waits;
use crate::icd::Result;
use crate::icd::handle::{Kind, Shared};
use crate::icd::model::queue::{Command, Queue};

/// Returns a status: `fn(..) -> Result<()>`.
pub struct Status;
/// Returns a pointer, and its status through a last parameter: `fn(..) -> Result<impl Product>`.
pub struct Create;
/// Ends in room, place and size for an answer: `fn(..) -> Result<Answer>`.
pub struct Query;
/// Starts with a queue, and ends in a wait list and an event: `fn(&Queue, ..) -> Result<Command>`.
pub struct Enqueue;

/// What a `Create` function makes.
pub trait Product {
    /// The pointer, and the status that goes with it.
    fn deliver(self) -> (*mut c_void, cl_int);
}

impl<T: Kind> Product for Shared<T> {
    fn deliver(self) -> (*mut c_void, cl_int) {
        (self.into_handle(), cl::CL_SUCCESS)
    }
}

/// An object that is returned even though its making failed.
impl<T: Kind> Product for (Shared<T>, Result<()>) {
    fn deliver(self) -> (*mut c_void, cl_int) {
        (self.0.into_handle(), self.1.err().unwrap_or(cl::CL_SUCCESS))
    }
}

impl Product for *mut c_void {
    fn deliver(self) -> (*mut c_void, cl_int) {
        (self, cl::CL_SUCCESS)
    }
}

pub trait Entry<Shape, Parameters>: Copy {
    type Pointer;
    const POINTER: Self::Pointer;
}

/// The C function for `function`, which is a function item and not a pointer.
pub const fn entry<Shape: 'static, Parameters, F: Entry<Shape, Parameters>>(
    shape: Shape,
    _function: F,
) -> Option<F::Pointer> {
    std::mem::forget(shape);
    Some(F::POINTER)
}

/// The one value of a function item's type. A C function has nowhere to keep it, and it has nothing to keep.
fn item<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0) };
    // SAFETY: the type has no bytes, and `entry` was given a value of it.
    unsafe { std::mem::zeroed() }
}

fn catching<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(cl::CL_OUT_OF_RESOURCES))
}

fn status(body: impl FnOnce() -> Result<()>) -> cl_int {
    catching(body).err().unwrap_or(cl::CL_SUCCESS)
}

/// A function that this platform does not have, of the type that its slot wants.
pub trait Missing: Sized {
    const FUNCTION: Self;
}

pub const fn missing<F: Missing>() -> Option<F> {
    Some(F::FUNCTION)
}

/// Implements the shapes for these parameters, and for every shorter list.
macro_rules! shapes {
    () => { shapes!(@); };
    ($first:ident $($rest:ident)*) => { shapes!(@ $first $($rest)*); shapes!($($rest)*); };
    (@ $($p:ident)*) => {
        #[allow(non_snake_case, unused_unsafe, reason = "each type's name doubles as its value's, and there may be none")]
        const _: () = {
            unsafe extern "C" fn plain<Z: Fn($($p),*) -> Result<()> + Copy, $($p: Parameter),*>($($p: $p::Raw),*) -> cl_int {
                // SAFETY: the client passes what OpenCL specifies.
                status(|| unsafe { item::<Z>()($($p::convert($p)?),*) })
            }

            impl<Z: Fn($($p),*) -> Result<()> + Copy, $($p: Parameter),*> Entry<Status, ($($p,)*)> for Z {
                type Pointer = unsafe extern "C" fn($($p::Raw),*) -> cl_int;
                const POINTER: Self::Pointer = plain::<Z, $($p),*>;
            }

            unsafe extern "C" fn create<Z: Fn($($p),*) -> Result<Y> + Copy, Y: Product, $($p: Parameter),*>(
                $($p: $p::Raw,)* code: *mut cl_int,
            ) -> *mut c_void {
                // SAFETY: the client passes what OpenCL specifies.
                unsafe {
                    let made = catching(|| item::<Z>()($($p::convert($p)?),*));
                    let (pointer, status) = made.map_or_else(|code| (ptr::null_mut(), code), Y::deliver);
                    code.as_mut().into_iter().for_each(|code| *code = status);
                    pointer
                }
            }

            impl<Z: Fn($($p),*) -> Result<Y> + Copy, Y: Product, $($p: Parameter),*> Entry<Create, ($($p,)*)> for Z {
                type Pointer = unsafe extern "C" fn($($p::Raw,)* *mut cl_int) -> *mut c_void;
                const POINTER: Self::Pointer = create::<Z, Y, $($p),*>;
            }

            unsafe extern "C" fn query<Z: Fn($($p),*) -> Result<Answer> + Copy, $($p: Parameter),*>(
                $($p: $p::Raw,)* room: usize, place: *mut c_void, size: *mut usize,
            ) -> cl_int {
                // SAFETY: the client passes what OpenCL specifies.
                status(|| unsafe { item::<Z>()($($p::convert($p)?),*)?.give(room, place, Out::convert(size)?) })
            }

            impl<Z: Fn($($p),*) -> Result<Answer> + Copy, $($p: Parameter),*> Entry<Query, ($($p,)*)> for Z {
                type Pointer = unsafe extern "C" fn($($p::Raw,)* usize, *mut c_void, *mut usize) -> cl_int;
                const POINTER: Self::Pointer = query::<Z, $($p),*>;
            }

            unsafe extern "C" fn enqueue<Z: Fn(&Queue, $($p),*) -> Result<Command> + Copy, $($p: Parameter),*>(
                queue: *mut c_void, $($p: $p::Raw,)* count: u32, waits: *const cl_event, event: *mut cl_event,
            ) -> cl_int {
                // SAFETY: the client passes what OpenCL specifies.
                status(|| unsafe {
                    let queue = Shared::<Queue>::convert(queue)?;
                    let command = item::<Z>()(&queue, $($p::convert($p)?),*)?;
                    Waits::new(count, waits)?.enqueue(&queue, command, Out::convert(event)?)
                })
            }

            impl<Z: Fn(&Queue, $($p),*) -> Result<Command> + Copy, $($p: Parameter),*> Entry<Enqueue, ($($p,)*)> for Z {
                type Pointer =
                    unsafe extern "C" fn(*mut c_void, $($p::Raw,)* u32, *const cl_event, *mut cl_event) -> cl_int;
                const POINTER: Self::Pointer = enqueue::<Z, $($p),*>;
            }

            extern "C" fn refuse<$($p),*>($(_: $p),*) -> cl_int {
                cl::CL_INVALID_OPERATION
            }

            impl<$($p),*> Missing for unsafe extern "C" fn($($p),*) -> cl_int {
                const FUNCTION: Self = refuse::<$($p),*>;
            }

            unsafe extern "C" fn refuse_to_create<$($p),*>($(_: $p,)* code: *mut cl_int) -> *mut c_void {
                // SAFETY: the client passes null, or room for a status.
                unsafe { code.as_mut() }.into_iter().for_each(|code| *code = cl::CL_INVALID_OPERATION);
                ptr::null_mut()
            }

            impl<$($p),*> Missing for unsafe extern "C" fn($($p,)* *mut cl_int) -> *mut c_void {
                const FUNCTION: Self = refuse_to_create::<$($p),*>;
            }
        };
    };
}

shapes!(A B C D E F G H I J K);
