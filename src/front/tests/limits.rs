//! Large programs work, and those past a limit are refused. The threads of tests have small stacks.

use super::{lower, program};

#[track_caller]
fn refuses(helpers: &str, body: &str, message: &str) {
    let log = lower(&program(helpers, body)).unwrap_err();
    assert!(log.iter().any(|report| report.message.contains(message)), "{log}");
}

#[test]
fn thousands_of_terms_work() {
    let each = |part: fn(usize) -> String| (0..5000).map(part).collect::<String>();
    for body in [
        format!("out[i] = 0{};", each(|k| format!(" + in[i + {k}] * {k}"))),
        format!("out[i] = {}1{};", each(|k| format!("({k} + i * ")), ")".repeat(5000)),
        format!("{}out[i] = 0;", each(|k| format!("if (in[i] == {k}) out[i] = {k}; else "))),
        format!("switch (in[i]) {{ {} }} out[i] = n;", each(|k| format!("case {k}: n ^= {k}; break;"))),
        format!("int x0 = i; {} out[i] = x5000;", each(|k| format!("int x{} = x{k} < n ? x{k} * 3 : in[{k}];", k + 1))),
    ] {
        assert_eq!(lower(&program("", &body)).unwrap().outputs.len(), 1);
    }
}

#[test]
fn loops_nest_as_deeply_as_the_ir_allows() {
    let nest = |depth| format!("int s = 0; {} s += k; out[i] = s;", "for (int k = 0; k < n; k++) ".repeat(depth));
    assert!(lower(&program("", &nest(32))).is_ok());
    refuses("", &nest(33), "loops are nested more than 32 deep");
}

#[test]
fn deep_nesting_is_refused() {
    for open in ["(", "{", "-", "if (n) ", "i = ", "n ? 1 : ", "(int)", "sizeof ", "struct { ", "int (", "in["] {
        refuses("", &format!("{} ", format!("{open} ").repeat(20_000)), "");
    }
    refuses("", &format!("out[i] = {}1{};", "(".repeat(20_000), ")".repeat(20_000)), "nested more than");
    refuses("", &format!("out[i] = 1{};", "+i".repeat(60_000)), "nested more than");
    refuses("", &format!("int {}p;", "*".repeat(100)), "nested more than");
}

#[test]
fn large_objects_are_refused() {
    refuses("", "int a[40000]; out[i] = a[i];", "more than 32768 scalars");
    refuses("", "int a[1L << 62];", "larger than 4 MiB");
    refuses("constant int t[] = {[0x7fffffff] = 1};", "", "no such part");
}

#[test]
fn inlining_that_doubles_at_each_level_is_refused() {
    let doubling: String = (0..40).map(|k| format!("int f{}(int x) {{ return f{k}(f{k}(x)); }}", k + 1)).collect();
    refuses(&format!("int f0(int x) {{ return x; }} {doubling}"), "out[i] = f40(i);", "too large");
}
