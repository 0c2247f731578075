//! Where the text of a kernel's `printf` goes.

use std::io::{self, Write};

use super::{Device, Kernel, RawBuffer, Result};
use crate::ir::Hazard;
use crate::printf::{BUFFER_BYTES, ROOM};

pub(super) type Handler = std::rc::Rc<dyn Fn(&[u8])>;

impl Device {
    /// The buffer for a launch's records, if the kernel prints.
    pub(super) fn print_buffer(&self, kernel: &Kernel) -> Result<Option<RawBuffer>> {
        kernel.0.checked.source.printer.as_ref().map(|_| self.zero_bytes(BUFFER_BYTES)).transpose()
    }

    pub(super) fn print(&self, kernel: &Kernel, records: &RawBuffer, handler: Option<Handler>) -> Result<()> {
        let source = &kernel.0.checked.source;
        let mut reserved = 0u32;
        records.read(0, bytemuck::bytes_of_mut(&mut reserved))?;
        let Some(printer) = source.printer.as_ref().filter(|_| reserved > 0) else { return Ok(()) };
        let mut words = vec![0u32; reserved.min(ROOM) as usize];
        records.read(4, bytemuck::cast_slice_mut(&mut words))?;

        // What is printed before a barrier should come before what is printed after it.
        let text = printer.text(&words, !source.hazards.iter().any(|&(hazard, _)| hazard == Hazard::Barrier));
        let loss = (reserved > ROOM)
            .then(|| format!("`{}` printed more than its buffer holds, and the rest is lost", source.name));
        if let Some(handler) = handler {
            handler(&text);
            loss.iter().for_each(|loss| log::warn!("{loss}"));
        } else {
            // As in C, a closed pipe does not stop the program.
            let mut stdout = io::stdout().lock();
            let _ = stdout.write_all(&text).and_then(|()| stdout.flush());
            let _ = loss.map(|loss| writeln!(io::stderr(), "fragcl: {loss}"));
        }
        Ok(())
    }
}
