//! `printf`. The expected text is what C's and OpenCL's rules give.

use std::cell::RefCell;
use std::rc::Rc;

use fragcl::{Device, Level, Program, Range};

/// What a launch prints, which must be the same on each profile, and the buffer that it is given.
fn printed(body: &str, range: impl Into<Range>, items: usize) -> (String, Vec<i32>) {
    let source = format!("kernel void k(global int *data) {{ int i = get_global_id(0), x = data[i]; {body} }}");
    let (kernel, range) = (Program::compile(&source).unwrap().kernel_at("k", Level::Extended).unwrap(), range.into());
    assert_eq!(kernel.parameters().len(), 1);
    let [native, gles2] = ["native", "gles2"].map(|profile| {
        let (device, text) = (Device::with_profile(profile).unwrap(), Rc::new(RefCell::new(Vec::new())));
        let sink = Rc::clone(&text);
        device.on_printf(move |bytes| sink.borrow_mut().extend_from_slice(bytes));
        let mut data = device.upload(&Vec::from_iter(0..items as i32)).unwrap();
        device.run(&kernel, range, (&mut data,)).unwrap();
        (String::from_utf8(text.take()).unwrap(), data.to_vec().unwrap())
    });
    assert!(native == gles2, "{body}");
    native
}

#[test]
fn every_conversion_prints_as_in_c() {
    let calls = [
        (r#""%d|%5i|%-5d|%+d|% d|%05d|%.3d|%%", x - 7, 42, 42, 42, 42, -42, 7"#, "-7|   42|42   |+42| 42|-0042|007|%"),
        (
            r#""%u %o %#o %x %#X %hhd %hhu %hd", x - 1, 8, 8, 255, 255, 200, 300, 70000"#,
            "4294967295 10 010 ff 0XFF -56 44 4464",
        ),
        (
            r#""%ld %lu %lx %lu %d", x - 5000000000, ULONG_MAX, 1L << 40, get_global_size(0), 3L"#,
            "-5000000000 18446744073709551615 10000000000 1 3",
        ),
        (
            r#""%f %.2f %8.3e %g %G %#.0f %a", x + 1.5f, 0.125f, 12345.678f, 1e-5f, 0.0001f, 2.0f, 6.0f"#,
            "1.500000 0.12 1.235e+04 1e-05 0.0001 2. 0x1.8p+2",
        ),
        (r#""%f %F %5.1f|%f", INFINITY, -INFINITY, NAN, (half)0.25f"#, "inf -INF   nan|0.250000"),
        (
            r#""%c%3c|%-3c|%s %6s|%-4s|%.2s é", 'a' + x, 'b', 'c', "one", "two", "é", "three""#,
            "a  b|c  |one    two|é  |th é",
        ),
        (
            r#""%2.2v4hlf %#v4hhx", (float4)(1, 2, 3, 4) + x, (uchar4)(0xfa, 0xfb, 0xfc, 0xfd)"#,
            "1.00,2.00,3.00,4.00 0xfa,0xfb,0xfc,0xfd",
        ),
        (
            r#""%v3hd %3v2ld %v2hf", (short3)(-1, 2, x), (long2)(-1, 1L << 33), (half2)(1, 2)"#,
            "-1,2,0  -1,8589934592 1.000000,2.000000",
        ),
        (r#""%p nothing more", (global int *)0, x"#, "0x0 nothing more"),
    ];
    let body: String = calls.iter().map(|(call, _)| format!("printf({call}); printf(\"\\n\");")).collect();
    assert_eq!(Vec::from_iter(printed(&body, 1, 1).0.lines()), calls.map(|(_, text)| text));
}

#[test]
fn each_work_items_text_stays_together() {
    let body = r#"
        constant char *names[] = {"zero", "one", "two"};
        if (x % 7 == 0) return;
        printf(x & 1 ? "odd %d:" : "even %d:", x);
        for (int j = 0; j < x % 4; j++) printf(" %s", names[(x + j) % 3] + 1);
        data[i] = printf(" %.1f\n", x * 0.5f);"#;
    for items in [5, 3000] {
        let line = |x: usize| {
            let names: String = (0..x % 4).map(|j| [" ero", " ne", " wo"][(x + j) % 3]).collect();
            format!("{} {x}:{names} {:.1}\n", ["even", "odd"][x % 2], x as f32 * 0.5)
        };
        let (text, results) = printed(body, items, items);
        assert_eq!(text, (0..items).filter(|x| x % 7 != 0).map(line).collect::<String>());
        assert_eq!(results, Vec::from_iter((0..items as i32).map(|x| if x % 7 == 0 { x } else { 0 })));
    }
}

#[test]
fn a_barrier_orders_the_text_around_it() {
    let body =
        r#"local int seen[4]; seen[i] = x; printf("a"); barrier(CLK_LOCAL_MEM_FENCE); printf("%d", seen[0] + 5);"#;
    assert_eq!(printed(body, Range::from(4).with_local(4), 4).0, "aaaa5555");
}

#[test]
fn a_call_that_finds_no_room_gives_minus_one() {
    let (text, results) = printed(r#"data[i] = printf("%v16hld\n", (int16)x);"#, 20_000, 20_000);
    // A record has 18 words, and the buffer 2^18 with its counter.
    let kept = Vec::from_iter((0..20_000).filter(|&item| results[item] == 0));
    assert_eq!(kept.len(), ((1 << 18) - 1) / 18);
    assert!(results.iter().all(|result| matches!(result, 0 | -1)));
    assert!(text.lines().eq(kept.iter().map(|item| vec![item.to_string(); 16].join(","))));
}
