//! Adds two vectors on the GPU.

use fragcl::{Device, Program};

const SOURCE: &str = "
    kernel void add(global const float *a, global const float *b, global float *sum) {
        size_t i = get_global_id(0);
        sum[i] = a[i] + b[i];
    }
";

fn main() -> fragcl::Result<()> {
    let xs: Vec<f32> = (0..100_000).map(|i| i as f32).collect();
    let ys: Vec<f32> = xs.iter().map(|x| 0.5 * x).collect();

    let device = Device::new()?;
    let add = Program::compile(SOURCE)?.kernel("add")?;
    let (a, b) = (device.upload(&xs)?, device.upload(&ys)?);
    let mut sum = device.zeros::<f32>(xs.len())?;
    device.run(&add, xs.len(), (&a, &b, &mut sum))?;
    let sums = sum.to_vec()?;

    assert!(xs.iter().zip(&ys).map(|(x, y)| x + y).eq(sums.iter().copied()));
    println!("{} sums on {}, starting {:?}", sums.len(), device.info().renderer, &sums[..4]);
    Ok(())
}
