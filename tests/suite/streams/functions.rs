//! Users' OpenCL C: its names, its types and its errors.

use fragcl::stream::{Element, Function, Stream};
use fragcl::{Device, Error, Location, Result};

use super::{assert_holds, drivers, message};

#[test]
fn two_sources_may_use_the_same_names() -> Result<()> {
    let source = |number: i32| {
        format!(
            "#ifndef N\n#define N {number}\n#endif
            typedef struct Box {{ int helper; }} Box;
            enum {{ OFFSET = 10 * N }};
            constant int table[] = {{ 100 * N }};
            static int helper(Box box) {{ return box.helper + OFFSET + table[0]; }}
            int body(int x) {{ Box box = {{ x + N }}; return helper(box); }}"
        )
    };
    let shadows = Function::named("f", "int abs(int x) { return 1000 - x; } int f(int x) { return abs(x); }");
    let [first, second] = [1, 2].map(|number| Function::named("body", source(number)));
    let stream = Stream::upload(&Device::new()?, &[0, 2000])?;
    let stream = stream.map::<i32>(&first)?.map::<i32>(second)?.map::<i32>(shadows)?.map::<i32>("abs(x)")?;
    assert_holds(&stream.map(&first)?, [667 + 111, 1333 + 111]);
    Ok(())
}

#[track_caller]
fn first_error<T: std::fmt::Debug>(result: Result<T>) -> (Location, String) {
    let Err(Error::Compile(diagnostics)) = result else { panic!("{result:?} is no compile error") };
    let report = diagnostics.iter().next().unwrap();
    (report.location.clone().unwrap_or_else(|| panic!("{diagnostics}")), report.text.clone())
}

#[test]
fn errors_are_at_the_users_line() -> Result<()> {
    let stream = Stream::upload(&Device::new()?, &[1.0f32])?;
    let (mapped, line) = (stream.map::<f32>("x +\n  nothing")?, line!());
    let file = format!("<function at {}:{line}>", file!());
    assert_eq!(first_error(mapped.sum()).0, Location { file, line: 2, column: 3 });
    assert!(first_error(stream.slice(..0)?.reduce(0.0, "x +")).0.file.contains(file!()));

    let in_file = |source: &str| stream.map::<f32>(Function::named("f", source).in_file("f.cl"))?.to_vec();
    for (source, line, words) in [
        ("float f(float x) {\n\n return x + nothing;\n}", 3, "`nothing`"),
        ("float f(float x) { return x;", 2, "must be closed"),
        ("\nfloat f(int x) { return x; }", 2, "float x)"),
        ("float f(float x) {\n return (double)x * 0.1;\n}", 2, "double"),
    ] {
        let (place, text) = first_error(in_file(source));
        assert!(place.file == "f.cl" && place.line == line && text.contains(words), "{text}");
    }
    let missing = message(in_file("float g(float x) { return x; }"));
    assert!(missing.contains("f.cl") && missing.contains("no function `f`"), "{missing}");
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Body {
    mass: f32,
    place: i32,
    tag: u32,
}

impl Element for Body {
    const NAME: &str = "Body";
    const DEFINITION: &str = "typedef struct { float mass; int place; uint tag; } Body;";
}

#[test]
fn structs_are_elements_and_operands() -> Result<()> {
    let bodies = [(2.0, 7), (9.0, -1), (4.0, 3)].map(|(mass, place)| Body { mass, place, tag: u32::MAX });
    let source = "float mass(Body body) { return body.mass; }
        Body heavier(Body a, Body b, Body limit) { return mass(b) > mass(a) && mass(b) < mass(limit) ? b : a; }";
    for device in drivers() {
        let stream = Stream::upload(&device, &bodies)?;
        let heavier = Function::named("heavier", source).with("limit", Body { mass: 10.0, ..bodies[0] });
        assert_eq!(stream.reduce(bodies[0], heavier)?.get()?, bodies[1]);
        assert_holds(&stream.sort_by("x.place < y.place")?, [bodies[1], bodies[2], bodies[0]]);
    }
    Ok(())
}

#[test]
fn a_struct_of_another_size_is_an_error() -> Result<()> {
    #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Point([f32; 3]);

    impl Element for Point {
        const NAME: &str = "float3";
    }

    let message = message(Stream::repeat(&Device::new()?, Point([0.0; 3]), 2)?.to_vec());
    assert!(message.contains("In Rust it has 12 bytes"), "{message}");
    Ok(())
}
