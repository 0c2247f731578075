//! The progress bar of a long run, on a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use fragcl::{Device, Progress};

/// A run that is over by then shows nothing.
const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const WIDTH: usize = 30;

/// Shown until it is dropped.
pub struct Bar(Option<(Sender<()>, JoinHandle<()>)>);

impl Bar {
    pub fn start(device: &Device) -> Bar {
        Bar(io::stderr().is_terminal().then(|| {
            let (meter, start, (stop, stopped)) = (device.progress_meter(), Instant::now(), mpsc::channel());
            let painter = thread::spawn(move || {
                let mut wait = DELAY;
                while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    replace_line(&line(meter.read(), start.elapsed()));
                    wait = REFRESH;
                }
            });
            (stop, painter)
        }))
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.0.take() {
            drop(stop);
            painter.join().expect("painting does not panic");
            erase();
        }
    }
}

pub fn erase() {
    if io::stderr().is_terminal() {
        replace_line("");
    }
}

fn replace_line(text: &str) {
    // There is nowhere to report a failure.
    let _ = io::stderr().write_all(format!("\r{text}\x1b[K").as_bytes());
}

fn line(Progress { drawn, planned, .. }: Progress, elapsed: Duration) -> String {
    let (fraction, seconds) = (drawn / planned as f64, elapsed.as_secs());
    if planned == 0 {
        format!("preparing, {seconds} s")
    } else if fraction > 1.0 {
        format!("pass {}, until every work-item's loops have ended, {seconds} s", drawn.ceil())
    } else {
        let filled = "#".repeat((fraction * WIDTH as f64) as usize);
        format!("[{filled:WIDTH$}] {:3.0}%, {seconds} s", (100.0 * fraction).floor())
    }
}
