//! An application with a renderer of its own draws a simulation that fragcl steps, in the same context.
//!
//! `cargo run --release --features window --example embed -- [GENERATIONS]` stands still after that many generations.

#![allow(unsafe_code)]

mod renderer;

use std::error::Error;
use std::rc::Rc;

use fragcl::{CurrentContext, Device, DeviceOptions, GlTexture, Program};
use minifb::{Key, Window, WindowOptions};

use crate::renderer::Renderer;

const CELLS: usize = 96;

/// The R-pentomino, which grows for over a thousand generations.
const SEED: [[i32; 2]; 5] = [[48, 47], [49, 47], [47, 48], [48, 48], [48, 49]];

fn main() -> Result<(), Box<dyn Error>> {
    let last = std::env::args().nth(1).map_or(Ok(u32::MAX), |text| text.parse())?;
    let mut window = Window::new("Life", 640, 640, WindowOptions::default())?;
    window.set_target_fps(60);
    // SAFETY: the window is declared first, so it is dropped last.
    let renderer = unsafe { Renderer::new(&window, CELLS as i32, &SEED) }?;

    // SAFETY: the renderer keeps its context current, and outlives the device and the buffers.
    let context = unsafe { CurrentContext::from_glow(Rc::clone(&renderer.gl)) }?;
    let device = Device::in_context(context, &DeviceOptions::default())?;
    let life = Program::compile(include_str!("life.cl"))?.kernel("life")?;
    let texture = GlTexture::new(renderer.texture.0.get(), CELLS, CELLS);
    let (mut before, mut after) = (device.zeros_2d(CELLS, CELLS)?, device.zeros_2d(CELLS, CELLS)?);
    before.copy_from_texture(texture)?;

    let mut generation = 0;
    while window.is_open() && !window.is_key_down(Key::Escape) {
        if generation < last {
            device.run(&life, (CELLS, CELLS), (&before, &mut after))?;
            after.copy_to_texture(texture)?;
            std::mem::swap(&mut before, &mut after);
            generation += 1;
        }
        renderer.draw(0.002 * generation as f32)?;
        window.update();
    }
    Ok(())
}
