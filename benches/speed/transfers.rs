//! Times uploads and downloads of 16 MiB beside bare `glTexSubImage2D` and `glReadPixels`.

use fragcl::Program;

use crate::bare::{Bare, Format};
use crate::measure::{Contender, PROFILES, best_times};
use crate::support::Result;
use crate::support::device;
use crate::table::Table;

const WORDS: usize = 1 << 22;

/// The texture that each profile keeps such a buffer in.
const TEXTURES: [(&str, usize); PROFILES.len()] = [("RGBA32UI", 1024), ("RGBA8", 2048)];

const COPY: &str = "kernel void copy(global const uint *in, global uint *out) {
    out[get_global_id(0)] = in[get_global_id(0)];
}";

pub fn table() -> Result<()> {
    let mut table = Table::start("Moving 16 MiB: best time in ms", "bare GL", &["fragcl"]);
    let copy = Program::compile(COPY)?.kernel("copy")?;
    let words: Vec<u32> = (0..WORDS as u32).collect();
    let bytes: &[u8] = bytemuck::cast_slice(&words);
    for (profile, (format, width)) in PROFILES.into_iter().zip(TEXTURES) {
        let (bare, device) = (Bare::new()?, device::open(profile)?);
        let texture = bare.texture(Format::named(format)?, width, bytes)?;
        let target = bare.target(&[texture])?;
        let (mut input, mut output, mut first) =
            (device.upload(&words)?, device.zeros(WORDS)?, device.zeros::<u32>(1)?);
        device.run(&copy, WORDS, (&input, &mut output))?;

        let (mut bare_read, mut read) = (vec![0; bytes.len()], vec![0u32; WORDS]);
        let times = best_times(&mut [
            Box::new(|| bare.write(texture, bytes)) as Contender,
            // fragcl may put an upload off until a kernel reads the buffer.
            Box::new(|| {
                input.write(0, &words)?;
                device.run(&copy, 1, (&input, &mut first))?;
                Ok(device.finish()?)
            }),
            Box::new(|| bare.read(target, &mut bare_read)),
            Box::new(|| Ok(output.read(0, &mut read)?)),
        ])?;
        if bare_read != bytes || read != words {
            return Err(format!("the data changed on the way, on {profile}").into());
        }
        table.row(&format!("up, {profile}"), times[0], &times[1..2], &[]);
        table.row(&format!("down, {profile}"), times[2], &times[3..], &[]);
    }
    Ok(())
}
