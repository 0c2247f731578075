//! Ends the process on Ctrl-C or a request to terminate, and leaves no half-written file.

use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::{files, progress, terminal};

pub fn watch() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    let stop = move || {
        let Some(signal) = signals.forever().next() else { return Ok(()) };
        let _no_more_files = files::abandon();
        let _no_more_output = io::stderr().lock();
        progress::erase();
        terminal::remark("interrupted");
        // `exit` would run the driver's destructors while it draws. This also tells a shell to stop its script.
        emulate_default_handler(signal)
    };
    thread::Builder::new().spawn(stop).map(drop)
}
