//! The `.fcl` format: what a binary keeps, what it drops, and how damage is found.

use fragcl::{BinaryError, BuildOptions, Device, Error, Program};

const VERSION_1: &[u8] = include_bytes!("../fixtures/version1.fcl");

const SOURCE: &str = "\
// A secret comment.
#define SECRET_SCALE 3
typedef struct __attribute__((packed)) { char secret_tag; float x; } secret_pair;
typedef struct { float gain; } Settings;
constant int secret_table[] = {1, 2};
float secret_unused(float a) { return a + 12345.0f; }
float secret_helper(float dot) { return dot * SECRET_SCALE; }

kernel void scale(Settings settings, global const float *_1, global float *out) {
    int secret_index = get_global_id(0), packed = secret_table[secret_index & 1];
    secret_pair secret_local = {'\\'', dot((float2)(_1[secret_index], 1).xy, (float2)(1, 0))};
    out[secret_index] = secret_helper(secret_local.x) * settings.gain + packed + sizeof secret_local;
}

kernel void scatter(global const int *in, global int *bins) {
    bins[in[get_global_id(0)]] = 1;
}
";

fn binary() -> Vec<u8> {
    Program::build("/some/folder/scale.cl", SOURCE, &BuildOptions::default()).unwrap().to_binary()
}

fn refusal(bytes: &[u8]) -> BinaryError {
    match Program::from_binary(bytes) {
        Err(Error::Binary(error)) => error,
        other => panic!("{other:?}"),
    }
}

fn assert_works(binary: &[u8]) {
    let program = Program::from_binary(binary).unwrap();
    let kernel = program.kernel("scale").unwrap();
    let names: Vec<_> = kernel.parameters().iter().map(|parameter| parameter.name.as_str()).collect();
    assert_eq!(names, ["settings", "_1", "out"]);

    let device = Device::new().unwrap();
    let (input, mut output) = (device.upload(&[1.0f32, 2.0]).unwrap(), device.zeros::<f32>(2).unwrap());
    device.run(&kernel, 2, (10.0f32, &input, &mut output)).unwrap();
    assert_eq!(output.to_vec().unwrap(), [36.0, 67.0]);

    let message = program.kernel("scatter").unwrap_err().to_string();
    assert!(message.contains("--> scale.cl:16:") && message.contains("`bins`"), "{message}");
}

#[test]
fn a_binary_runs_and_its_errors_name_the_original_line() {
    assert_works(&binary());
}

#[test]
fn a_version_1_file_still_loads() {
    assert_works(VERSION_1);
}

#[test]
fn a_binary_has_no_comments_unused_functions_private_names_or_folders() {
    let text = String::from_utf8_lossy(&binary()).to_lowercase();
    for word in ["secret", "12345", "gain", "folder"] {
        assert!(!text.contains(word), "`{word}` is in {text}");
    }
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    for length in 0..VERSION_1.len() {
        assert_eq!(refusal(&VERSION_1[..length]), BinaryError::Truncated);
    }
    for bit in 0..8 * VERSION_1.len() {
        let mut damaged = VERSION_1.to_vec();
        damaged[bit / 8] ^= 1 << (bit % 8);
        refusal(&damaged);
    }
    assert!(matches!(refusal(&[VERSION_1, b"\n"].concat()), BinaryError::Damaged(_)));
    assert_eq!(refusal(SOURCE.as_bytes()), BinaryError::Foreign);
}

#[test]
fn a_newer_file_says_so() {
    let mut newer = VERSION_1.to_vec();
    newer[8] = 2;
    assert!(refusal(&newer).to_string().contains("format version 2"));
}

#[test]
fn nonsense_under_a_right_checksum_is_refused() {
    let texts = ["1 int", "file a\n0 ;", "file a\n4000000000 ;", "file a\n1 a+b", "file a\n1 int (", "file a\n1  ;"];
    for text in texts {
        let body = [&[0; 4], text.as_bytes()].concat();
        let header = [body.len() as u32, crc32fast::hash(&body)].map(u32::to_le_bytes);
        refusal(&[&VERSION_1[..12], header.as_flattened(), &body].concat());
    }
}
