//! A kernel of the extended level whose launch makes it plain gets the plain kernel's shader.

use fragcl::{Arithmetic, Device, Level, Profile, Program};

const SOURCE: &str = "
    kernel void plain(global const float *in, global float *out, int w, int h) {
        int i = get_global_id(0);
        out[i] = 2 * in[i] + 1;
    }
    kernel void grid_stride(global const float *in, global float *out, int w, int h) {
        for (long i = get_group_id(0) * get_local_size(0) + get_local_id(0); i < w * h; i += get_global_size(0))
            out[i] = 2 * in[i] + 1;
    }
    kernel void plain_rows(global const float *in, global float *out, int w, int h) {
        int i = get_global_id(1) * w + get_global_id(0);
        out[i] = 2 * in[i] + 1;
    }
    kernel void byte_rows(global const uchar *in, global uchar *out, int w, int h) {
        int x = get_global_id(0), top = get_global_id(1);
        for (int y = top, at = mad24(top, 4 * w, 4 * x); x < w && y < min(h, top + 1); y++, at += 4 * w)
            *(global float *)(out + at) = 2 * *(global const float *)(in + at) + 1;
    }";

#[test]
fn kernels_that_reduce_to_the_plain_pattern_get_its_shader() {
    let program = Program::compile(SOURCE).unwrap();
    for profile in ["gles2", "rv6xx"] {
        let device = Device::reference(Profile::named(profile).unwrap(), Arithmetic::IEEE);
        let shaders = |name, range: [usize; 2]| {
            let [input, output] = [(); 2].map(|()| device.zero_bytes(4 << 20).unwrap());
            let kernel = program.kernel_at(name, Level::Extended).unwrap();
            let shaders = device.translate(&kernel, range, (&input, &output, 1024, 1024)).unwrap();
            shaders.into_iter().map(|shader| shader.fragment).collect::<Vec<_>>()
        };
        assert_eq!(shaders("grid_stride", [4096, 1]), shaders("plain", [1 << 20, 1]));
        assert_eq!(shaders("byte_rows", [1280, 1032]), shaders("plain_rows", [1024, 1024]));
    }
}
