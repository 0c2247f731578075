//! Multiplies three matrices. The first product never leaves the GPU.

use fragcl::{Device, Program};

const SOURCE: &str = "
    kernel void multiply(int inner, global const float *a, global const float *b, global float *product) {
        int column = get_global_id(0), row = get_global_id(1), width = get_global_size(0);
        float sum = 0.0f;
        for (int k = 0; k < inner; k++)
            sum += a[row * inner + k] * b[k * width + column];
        product[row * width + column] = sum;
    }
";

const ROWS: usize = 48;
const INNER: usize = 100;
const COLUMNS: usize = 75;

fn main() -> fragcl::Result<()> {
    // Small integers keep every sum exact, so the results can be compared for equality.
    let matrix = |rows: usize, columns: usize| (0..rows * columns).map(|i| (i % 7) as f32 - 3.0).collect::<Vec<_>>();
    let (a, b, c) = (matrix(ROWS, INNER), matrix(INNER, COLUMNS), matrix(COLUMNS, COLUMNS));

    let device = Device::new()?;
    let multiply = Program::compile(SOURCE)?.kernel("multiply")?;
    let gpu_a = device.upload_2d(&a, INNER, ROWS)?;
    let gpu_b = device.upload_2d(&b, COLUMNS, INNER)?;
    let gpu_c = device.upload_2d(&c, COLUMNS, COLUMNS)?;
    let mut ab = device.zeros_2d::<f32>(COLUMNS, ROWS)?;
    let mut abc = device.zeros_2d::<f32>(COLUMNS, ROWS)?;
    device.run(&multiply, (COLUMNS, ROWS), (INNER as i32, &gpu_a, &gpu_b, &mut ab))?;
    device.run(&multiply, (COLUMNS, ROWS), (COLUMNS as i32, &ab, &gpu_c, &mut abc))?;

    assert_eq!(abc.to_vec()?, multiply_on_host(&multiply_on_host(&a, &b), &c));
    println!("a {ROWS} x {COLUMNS} product on {} matches the host's", device.info().renderer);
    Ok(())
}

/// The product of two matrices, of which the second has `COLUMNS` columns.
fn multiply_on_host(a: &[f32], b: &[f32]) -> Vec<f32> {
    let dot = |row: &[f32], column: usize| row.iter().zip(b.chunks(COLUMNS)).map(|(x, b_row)| x * b_row[column]).sum();
    a.chunks(b.len() / COLUMNS).flat_map(|row| (0..COLUMNS).map(move |column| dot(row, column))).collect()
}
