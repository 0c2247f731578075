//! The Mandelbrot set in a window, computed afresh for each frame. The wheel zooms, a drag moves, and Escape quits.
//!
//! `cargo run --release --features window --example mandelbrot_window`

use std::error::Error;
use std::time::Instant;

use fragcl::{Device, DeviceOptions, Program, WindowContext};
use minifb::{Key, MouseButton, MouseMode, Window, WindowOptions};

const LIMIT: i32 = 200;
const ZOOM: f32 = 1.5;

/// The part of the plane that the window shows.
struct View {
    corner: [f32; 2],
    step: f32,
    /// The point under the mouse when it was last free.
    held: [f32; 2],
}

impl View {
    fn follow_mouse(&mut self, window: &Window) {
        let Some(mouse) = window.get_mouse_pos(MouseMode::Pass).map(<[f32; 2]>::from) else { return };
        let wheel = window.get_scroll_wheel().map_or(0.0, |(_, up)| up);
        if !window.get_mouse_down(MouseButton::Left) {
            self.held = [0, 1].map(|axis| self.corner[axis] + mouse[axis] * self.step);
            if wheel == 0.0 {
                return;
            }
            // Any closer, and neighbouring pixels are the same float.
            self.step = (self.step / ZOOM.powf(wheel.signum())).clamp(1e-7, 0.02);
        }
        self.corner = [0, 1].map(|axis| self.held[axis] - mouse[axis] * self.step);
    }
}

#[allow(unsafe_code)]
fn main() -> Result<(), Box<dyn Error>> {
    let mut window = Window::new("Mandelbrot", 640, 480, WindowOptions { resize: true, ..WindowOptions::default() })?;
    window.set_target_fps(0);
    // SAFETY: the window is declared first, so it is dropped after the device and the buffer.
    let device = Device::for_window(unsafe { WindowContext::new(&window) }?, &DeviceOptions::default())?;
    let kernel = Program::compile(include_str!("view.cl"))?.kernel("view")?;

    let mut view = View { corner: [-2.2, -1.2], step: 0.005, held: [0.0; 2] };
    let mut picture = device.zeros_2d::<[u8; 4]>(0, 0)?;
    let (mut frames, mut since) = (0, Instant::now());
    while window.is_open() && !window.is_key_down(Key::Escape) {
        let size = window.get_size();
        if picture.shape() != Some(size) {
            picture = device.zeros_2d(size.0, size.1)?;
        }
        device.run(&kernel, size, (view.corner, view.step, LIMIT, &mut picture))?;
        picture.present(size)?;

        frames += 1;
        if since.elapsed().as_secs() >= 1 {
            let rate = f64::from(frames) / since.elapsed().as_secs_f64();
            window.set_title(&format!("Mandelbrot: {rate:.1} frames a second on {}", device.info().renderer));
            (frames, since) = (0, Instant::now());
        }
        window.update();
        view.follow_mouse(&window);
    }
    Ok(())
}
