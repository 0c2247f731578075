//! Runs kernels that were checked when this crate was built. The executable needs no `.cl` file.
//!
//! `cargo run --manifest-path examples/ahead_of_time/Cargo.toml`

mod signal {
    include!(concat!(env!("OUT_DIR"), "/signal.rs"));
}

fn main() -> fragcl::Result<()> {
    let device = fragcl::Device::new()?;
    let (mut samples, mut halved) = (device.zeros::<f32>(8)?, device.zeros::<f32>(4)?);
    signal::ramp(&device, samples.len(), 0.5, &mut samples)?;
    signal::halve_rate(&device, halved.len(), &samples, &mut halved)?;

    let halved = halved.to_vec()?;
    println!("{halved:?}");
    assert_eq!(halved, [0.25, 1.25, 2.25, 3.25]);
    Ok(())
}
