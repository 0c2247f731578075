//! What stands behind a context: fragcl's own EGL context, with or without a window, or the application's.

use super::Fault;

pub trait Platform {
    /// Makes the context the thread's, unless it already is.
    fn make_current(&self) -> Result<(), Fault>;

    /// Whether the application draws with the context too, and so must find its state as it left it.
    fn is_shared(&self) -> bool {
        false
    }

    /// Gets the window ready for a frame of this size.
    fn begin_frame(&self, _size: [u32; 2]) -> Result<(), Fault> {
        Err(Fault::Embedding("this device has no window; `Device::for_window` makes one that has".into()))
    }

    /// Shows the frame.
    fn end_frame(&self) -> Result<(), Fault> {
        Ok(())
    }
}
