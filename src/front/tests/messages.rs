//! Where diagnostics point, and what the build options do to them.

use super::{lower, program};
use crate::front::{Options, compile};
use crate::ir::Op;

fn places(source: impl AsRef<[u8]>, options: &Options) -> Vec<(String, usize, usize)> {
    let log = compile("test.cl", source, options).unwrap_err();
    log.iter().filter_map(|report| report.location.clone()).map(|at| (at.file, at.line, at.column)).collect()
}

#[test]
fn an_error_in_a_macro_points_at_its_use_and_one_in_a_header_at_the_header() {
    let options = Options::default().header("a.h", "#define BAD(x) (x + nothing)\nvoid f(void) { return 1; }");
    let found = places("#include \"a.h\"\nint g(int x) {\n  return BAD(x);\n}", &options);
    assert_eq!(found, [("a.h".into(), 2, 23), ("test.cl".into(), 3, 10)]);
}

#[test]
fn files_as_people_save_them_keep_their_line_numbers() {
    let source = b"\xef\xbb\xbf// caf\xe9\r\nint f(void) { return 1 + \\\r\n  oops; }\r\n";
    assert_eq!(places(source, &Options::default()), [("test.cl".into(), 3, 3)]);
    let source = "// Only carriage returns.\rint f(void) { return 1 + \\\r  oops; }\r";
    assert_eq!(places(source, &Options::default()), [("test.cl".into(), 3, 3)]);
}

#[test]
fn a_store_in_the_library_has_the_span_of_the_call() {
    let source = "kernel void k(write_only image2d_t image) { write_imagef(image, (int2)(0), 1); }";
    let module = compile("test.cl", source, &Options::default()).unwrap();
    let kernel = module.kernels[0].1.as_ref().unwrap();
    let store = kernel.outputs[0].1;
    assert!(matches!(kernel.graph[store].op, Op::Store { .. }));
    assert_eq!(module.sources.text(kernel.graph.span(store)), Some("write_imagef(image, (int2)(0), 1)"));
}

#[test]
fn options_hide_warnings_or_make_them_errors() {
    let build = |options| compile("test.cl", "#warning careful", &Options::parse(options).unwrap());
    assert_eq!(build("").unwrap().warnings.len(), 1);
    assert_eq!(build("-w -Werror").unwrap().warnings.len(), 0);
    assert!(build("-Werror").unwrap_err().to_string().starts_with("error: #warning careful"));
}

#[test]
fn every_prefix_and_every_omission_of_a_program_ends_in_an_answer() {
    let helpers = "typedef struct { int a[2]; union { float f; uint u; }; } S; constant S t[] = {{{1, 2}, {.u = 3}}};";
    let body = "S s = t[0]; switch (n) { case 1: s.a[i]++; default: break; } do i -= (int2)(1, n).y; while (i > 0); \
                out[i] = n ? max(s.a[1], 1) : (int)sincos(s.f, &s.f);";
    let source = program(helpers, body);
    assert!(lower(&source).is_ok());
    for at in 0..source.len() {
        for damaged in [source[..at].to_owned(), format!("{}{}", &source[..at], &source[at + 1..])] {
            if let Err(log) = compile("test.cl", &damaged, &Options::default()) {
                assert!(log.iter().all(|report| report.location.is_some()), "{damaged}\n{log}");
            }
        }
    }
}
