//! Filters raw RGBA frames from standard input to standard output. Each is read back while the next is computed.
//!
//! ```sh
//! ffmpeg -i in.mp4 -f rawvideo -pix_fmt rgba -s 640x360 - |
//!     cargo run --release --example video_filter 640x360 |
//!     ffmpeg -f rawvideo -pix_fmt rgba -s 640x360 -i - out.mp4
//! ```

use std::error::Error;
use std::io::{self, BufRead, Read, Write};

use fragcl::{Device, PendingRead, Program};

fn main() -> Result<(), Box<dyn Error>> {
    let size = std::env::args().nth(1).and_then(|size| {
        let (width, height) = size.split_once('x')?;
        Some((width.parse().ok()?, height.parse().ok()?)).filter(|&(width, height)| width > 0 && height > 0)
    });
    let (width, height): (usize, usize) = size.ok_or("usage: video_filter WIDTHxHEIGHT")?;

    let device = Device::new()?;
    let echo = Program::compile(include_str!("echo.cl"))?.kernel("echo")?;
    let mut frame = device.zeros_2d::<[u8; 4]>(width, height)?;
    let mut shown = device.zeros_2d::<[u8; 4]>(width, height)?;

    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut send = |result: Option<PendingRead<[u8; 4]>>| -> Result<(), Box<dyn Error>> {
        let Some(result) = result else { return Ok(()) };
        output.write_all(result.wait()?.as_flattened())?;
        Ok(output.flush()?)
    };
    let (mut pixels, mut earlier) = (vec![[0; 4]; frame.len()], None);
    while !input.fill_buf()?.is_empty() {
        input.read_exact(pixels.as_flattened_mut()).map_err(|error| format!("a frame is cut short: {error}"))?;
        frame.write(0, &pixels)?;
        device.run(&echo, (width, height), (&frame, &mut shown))?;
        send(earlier.replace(shown.start_read()?))?;
    }
    send(earlier)
}
