//! Calls the client's callbacks, never on the GL thread: they may call back into the API, which waits for that thread.

use std::cell::RefCell;
use std::sync::mpsc::{self, Sender};
use std::{io, thread};

type Callback = Box<dyn FnOnce() + Send>;

thread_local! {
    static DELEGATE: RefCell<Option<Sender<Callback>>> = const { RefCell::new(None) };
}

/// Starts a thread that runs the callbacks of this one, in order.
pub fn delegate() -> io::Result<()> {
    let (sender, callbacks) = mpsc::channel::<Callback>();
    thread::Builder::new().name("fragcl-callback".into()).spawn(|| callbacks.into_iter().for_each(|call| call()))?;
    DELEGATE.set(Some(sender));
    Ok(())
}

/// The caller holds no lock.
pub fn run(callback: impl FnOnce() + Send + 'static) {
    // A client may release objects while its thread's locals are being destroyed.
    match DELEGATE.try_with(|delegate| delegate.borrow().clone()).ok().flatten() {
        Some(delegate) => drop(delegate.send(Box::new(callback))),
        None => callback(),
    }
}
