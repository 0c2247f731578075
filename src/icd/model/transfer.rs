//! The commands that move bytes. Each region lies inside its memory.

use opencl_sys::cl_command_type;

use super::memory::Memory;
use super::queue::Command;
use super::region::Region;
use crate::icd::handle::Shared;
use crate::icd::host::Loan;

pub fn read(kind: cl_command_type, memory: Shared<Memory>, from: Region, host: Loan, to: Region) -> Command {
    Command::new(kind, move |gpu| {
        let buffer = memory.on(gpu)?;
        from.runs(to).try_for_each(|(from, to, len)| host.part(to, len).write(|bytes| buffer.read(from, bytes)))
    })
}

pub fn write(kind: cl_command_type, memory: Shared<Memory>, to: Region, host: Loan, from: Region) -> Command {
    Command::new(kind, move |gpu| {
        let buffer = memory.on(gpu)?;
        from.runs(to).try_for_each(|(from, to, len)| host.part(from, len).read(|bytes| buffer.write(to, bytes)))
    })
}

pub fn copy(
    kind: cl_command_type,
    source: Shared<Memory>,
    from: Region,
    target: Shared<Memory>,
    to: Region,
) -> Command {
    Command::new(kind, move |gpu| {
        let (source, target) = (source.on(gpu)?, target.on(gpu)?);
        from.runs(to).try_for_each(|(from, to, len)| target.copy_from(to, &source, from..from + len))
    })
}

pub fn fill(kind: cl_command_type, memory: Shared<Memory>, region: Region, pattern: Vec<u8>) -> Command {
    Command::new(kind, move |gpu| {
        let buffer = memory.on(gpu)?;
        region.runs(region).try_for_each(|(start, _, len)| buffer.fill(start..start + len, &pattern))
    })
}
