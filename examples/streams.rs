//! Every stream operator once, each checked against what it must give.

use std::fmt::Debug;

use fragcl::stream::{Function, Item, Stream};
use fragcl::{Device, Program, Result};

fn main() -> Result<()> {
    let device = Device::new()?;
    let x = Stream::upload(&device, &[3, 1, 4, 1, 5, 9])?;
    let i = Stream::indices(&device, 6)?;

    // These are lazy: each line is one draw, made when `check` asks for the items.
    check("map", &x.map::<i32>("x * x")?.map::<i32>("x + 1")?, &[10, 2, 17, 2, 26, 82])?;
    let saxpy = Function::expression("a * x + y").with("a", 0.5f32);
    check("zip", &x.zip(&i)?.map::<f32>(saxpy)?, &[1.5, 1.5, 4.0, 3.5, 6.5, 9.5])?;
    let collatz = Function::named("step", "int step(int n) { return n % 2 ? 3 * n + 1 : n / 2; }");
    check("a named function", &x.map::<i32>(collatz)?, &[10, 4, 2, 4, 16, 28])?;
    check("gather", &x.gather(&i.map("5 - x")?)?, &[9, 5, 1, 4, 1, 3])?;
    let rise = Function::expression("table[x + 1] - table[x]").with("table", &x);
    check("a table", &i.slice(..5)?.map::<i32>(rise)?, &[-2, 3, -3, 4, 4])?;
    check("spaced", &Stream::spaced(&device, 0.0..1.0, 4)?, &[0.0, 0.25, 0.5, 0.75])?;
    check("coordinates", &Stream::coordinates(&device, 2, 2)?, &[(0, 0), (1, 0), (0, 1), (1, 1)])?;
    check("slice", &x.slice(2..5)?, &[4, 1, 5])?;
    check("step_by", &x.step_by(2)?, &[3, 4, 5])?;
    check("replicate", &x.slice(..2)?.replicate(2)?, &[3, 3, 1, 1])?;
    let matrix = x.reshape(3, 2)?;
    check("slice_2d", &matrix.slice_2d(1.., ..)?, &[1, 4, 5, 9])?;

    let source = "kernel void scale(global const int *in, global int *out, int k) {
        out[get_global_id(0)] = k * in[get_global_id(0)];
    }";
    check("apply", &x.apply::<i32>(&Program::compile(source)?.kernel("scale")?, (2,))?, &[6, 2, 8, 2, 10, 18])?;

    check("reduce", x.reduce(1, "x * y")?.as_stream(), &[540])?;
    check("reduce_rows", &matrix.reduce_rows(0, "x + y")?, &[8, 15])?;
    check("reduce_columns", &matrix.reduce_columns(0, "x + y")?, &[4, 6, 13])?;
    check("sum", x.sum()?.as_stream(), &[23])?;
    check("min", x.min()?.as_stream(), &[1])?;
    check("max", x.max()?.as_stream(), &[9])?;
    check("argmax", x.argmax()?.expect("the stream has items").as_stream(), &[5])?;
    check("dot", x.dot(&x)?.as_stream(), &[133])?;
    check("inclusive_scan", &x.inclusive_scan("max(x, y)")?, &[3, 3, 4, 4, 5, 9])?;
    check("exclusive_scan", &x.exclusive_scan(0, "x + y")?, &[0, 3, 4, 8, 9, 14])?;

    // The sum goes from one step to the next without leaving the device.
    let above_mean = Function::expression("6 * x > total").with("total", &x.sum()?);
    check("filter", &x.filter(above_mean)?.trimmed()?, &[4, 5, 9])?;
    check("sort", &x.sort()?, &[1, 1, 3, 4, 5, 9])?;
    check("sort_by", &x.sort_by("x > y")?, &[9, 5, 4, 3, 1, 1])?;
    check("sort_by_key", &i.sort_by_key(&x)?, &[1, 3, 0, 2, 4, 5])?;
    let places = x.map::<u32>("x")?;
    check("histogram", &places.histogram(6)?, &[0, 2, 0, 1, 1, 1])?;
    check("scatter", &i.scatter(&places, &Stream::repeat(&device, 99, 6)?)?, &[99, 3, 99, 0, 2, 4])
}

fn check<T: Item + PartialEq + Debug>(name: &str, stream: &Stream<T>, expected: &[T]) -> Result<()> {
    let items = stream.to_vec()?;
    println!("{name:>16}: {items:?}");
    assert_eq!(items, expected);
    Ok(())
}
