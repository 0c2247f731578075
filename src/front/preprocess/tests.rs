//! The preprocessor's output as text, for cases from the C99 standard and from real programs.

use super::preprocess;
use crate::diagnostic::{Diagnostics, Sources};
use crate::front::log::Log;
use crate::front::options::Options;

fn run(source: &str, options: &Options) -> Result<String, String> {
    let (mut sources, mut log) = (Sources::default(), Log::default());
    let tokens = preprocess(&[("test.cl", source)], options, &mut sources, &mut log);
    if log.has_errors() {
        return Err(Diagnostics::new(&sources, &log.diagnostics).to_string());
    }
    Ok(tokens.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" ").trim_end().to_owned())
}

#[track_caller]
fn expands(source: &str, expected: &str) {
    assert_eq!(run(source, &Options::default()).as_deref(), Ok(expected));
}

#[track_caller]
fn fails(source: &str, message: &str) {
    let log = run(source, &Options::default()).unwrap_err();
    assert!(log.contains(message), "{log}");
}

#[test]
fn rescanning_stops_at_a_macros_own_name() {
    expands("#define a a + b\n#define b a\na b", "a + a a + b");
    expands("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    expands("#define z z[0]\n#define id(x) x\nid(id(z)) id id(id)(1)", "z [ 0 ] id id ( 1 )");
}

#[test]
fn operands_of_hash_are_not_expanded_first() {
    let macros = "#define S(x) #x\n#define XS(x) S(x)\n#define C(a, b) a##b\n#define XC(a, b) C(a, b)\n#define N 4\n";
    expands(&format!("{macros}S(N) XS(N) C(float, N) XC(float, N)"), r#""N" "4" floatN float4"#);
    expands(&format!(r#"{macros}S( a  +"\n" ) C(,) C(x,) C(,y) C(<, <=)"#), r#""a +\"\\n\"" x y <<="#);
    expands("#define T(a, b, c) - a##b##c\nT(1,,3) T(,,3) T(,,)", "- 13 - 3 -");
}

#[test]
fn variadic_macros_take_the_rest() {
    expands("#define F(a, ...) g(a, __VA_ARGS__)\nF(1, (2, 3), 4)", "g ( 1 , ( 2 , 3 ) , 4 )");
    expands("#define F(a, rest...) g(a, ##rest)\nF(1) F(1, 2)", "g ( 1 ) g ( 1 , 2 )");
}

#[test]
fn conditions_use_64_bit_arithmetic() {
    expands("#if 1 << 40 > 0xffffffff && -1 < 0 && !(-1 < 0u) && 'a' == 97\nyes\n#endif", "yes");
    expands("#define A\n#if defined B || X\n1\n#elif defined(A) ? 2 : 1 / 0\n2\n#else\n3\n#endif", "2");
    expands("#if 0\n#if (\ndon't\n#else\nno\n#endif\n#bogus\n#else\nyes\n#endif", "yes");
}

#[test]
fn line_ends_marks_and_continuations_are_invisible() {
    expands("#define A 1 + \\\r 2\rA __LINE__", "1 + 2 3");
    expands("\u{feff}#define A 1 + \\\r\n 2 // c \\\r\n d\r\nA in\\\nt /* \n */ __LINE__", "1 + 2 int 6");
    expands("#line 40 \"x.cl\"\n__LINE__ __FILE__ _Pragma(\"unroll\") 1e+3-.5f", "40 \"x.cl\" 1e+3 - .5f");
}

#[test]
fn options_supply_macros_and_headers() {
    let options = Options::parse("-DSQ(x)=x*x -D H=<a.h>").unwrap().header("a.h", "#pragma once\nSQ(2)");
    assert_eq!(run("#include H\n#include \"a.h\"\nend", &options).as_deref(), Ok("2 * 2 end"));
}

#[test]
fn faults_are_errors() {
    fails("#if 1\n", "has no `#endif`");
    fails("#endif\n", "has no `#if`");
    fails("#if 1 +\n#endif", "expected an expression");
    fails("#define F(a) a\nF(1, 2)", "takes 1 argument(s), not 2");
    fails("#define F(a) a\nF(1", "is not closed");
    fails("#define F(a) #b", "must be followed by a parameter");
    fails("#include \"absent.h\"", "cannot find the header");
    fails("#error it's wrong", "#error it's wrong");
    fails("/* open", "never ends");
}

#[test]
fn runaway_input_meets_a_limit() {
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    fails(&format!("#define M0\n{doubling}M40"), "expands to over");
    let pasting = format!("#define P(a) a##a\n#define D(a) P(a)\n{}x{}", "D(".repeat(40), ")".repeat(40));
    fails(&pasting, "MiB of text");
    let options = Options::default().header("a.h", "#include \"a.h\"");
    assert!(run("#include \"a.h\"", &options).unwrap_err().contains("nested more than"));
}
