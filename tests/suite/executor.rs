//! What the executor promises besides right results: reuse, bounded memory, and nothing of one buffer in another.

use fragcl::{Arithmetic, Device, Profile, Shader};

use crate::api::{INCREMENT, SAXPY, devices, kernel};

#[test]
fn a_repeated_launch_compiles_and_allocates_nothing() {
    let saxpy = kernel(SAXPY);
    for device in devices() {
        let (x, mut y) = (device.upload(&[1.0f32; 300]).unwrap(), device.zeros::<f32>(300).unwrap());
        device.run(&saxpy, 300, (0.0f32, &x, &mut y)).unwrap();
        let cold = device.statistics();
        (1..=100).for_each(|a| device.run(&saxpy, 300, (a as f32, &x, &mut y)).unwrap());
        let warm = device.statistics();
        assert_eq!((warm.shader_compiles, warm.texture_allocations), (cold.shader_compiles, cold.texture_allocations));
        assert_eq!(warm.draws, 101 * cold.draws);
        assert_eq!(y.to_vec().unwrap(), [5050.0; 300]);
    }
}

#[test]
fn translating_gives_the_shaders_that_running_compiles() {
    let (device, increment) = (Device::new().unwrap(), kernel(INCREMENT));
    let mut data = device.zeros::<i32>(64).unwrap();
    let shaders = device.translate(&increment, 64, (&mut data,)).unwrap();
    assert_eq!((device.statistics().shader_compiles, device.statistics().gpu_bytes), (0, 0));
    device.run(&increment, 64, (&mut data,)).unwrap();
    let parts =
        |shaders: Vec<Shader>| Vec::from_iter(shaders.into_iter().map(|own| (own.vertex, own.fragment, own.cost)));
    assert_eq!(parts(device.shaders()), parts(shaders));
}

#[test]
fn a_translation_says_how_often_each_shader_runs() {
    let device = Device::reference(Profile::GLES2, Arithmetic::IEEE);
    let source = "kernel void k(global float *a) { for (int n = 0; n < 1000; n++) a[get_global_id(0)] *= 0.5f; }";
    let shaders = device.translate(&kernel(source), 64, (&mut device.zeros::<f32>(64).unwrap(),)).unwrap();
    let runs: Vec<_> = shaders.into_iter().map(|shader| (shader.fragments, shader.iterations)).collect();
    assert_eq!(runs, [(Some(64), vec![Some(1000)])]);
}

#[test]
fn an_in_place_kernel_needs_one_spare_copy_of_its_output() {
    const LEN: usize = 1 << 16;
    let device = Device::new().unwrap();
    let (x, mut y) = (device.zeros::<f32>(LEN).unwrap(), device.zeros::<f32>(LEN).unwrap());
    let saxpy = kernel(SAXPY);
    (0..3).for_each(|_| device.run(&saxpy, LEN, (1.0f32, &x, &mut y)).unwrap());
    assert!(device.statistics().peak_gpu_bytes <= 3 * 4 * LEN, "{:?}", device.statistics());
}

#[test]
fn the_pool_is_bounded_when_no_size_comes_twice() {
    let device = Device::with_profile("native").unwrap();
    let first = kernel("kernel void k(global const int *in, global int *out) { out[get_global_id(0)] = in[0]; }");
    let mut out = device.zeros::<i32>(1).unwrap();
    for step in 0..40 {
        let input = device.zeros::<i32>((1 << 20) + (step << 12)).unwrap();
        device.run(&first, 1, (&input, &mut out)).unwrap();
    }
    assert!(device.statistics().gpu_bytes <= 33 << 20, "{:?}", device.statistics());
}

#[test]
fn a_read_out_of_bounds_sees_nothing_of_an_earlier_buffer() {
    const SECRET: u8 = 0x77;
    let increment = kernel("kernel void k(global uchar *data) { data[get_global_id(0)] += 1; }");
    let copy = kernel(
        "kernel void k(global const uchar *in, global uchar *out) { out[get_global_id(0)] = in[get_global_id(0)]; }",
    );
    for device in devices() {
        for (len, written) in [(1001, 0), (1001, 500), (1001, 1001), (1023, 1023)] {
            // Leaves textures of the size that the next buffer gets in the pool, full of the secret.
            let mut secrets = [(); 3].map(|()| device.upload(&[SECRET - 1; 1024]).unwrap());
            secrets.iter_mut().for_each(|secret| device.run(&increment, 1024, (secret,)).unwrap());
            drop(secrets);

            let mut short = device.upload(&vec![1u8; len]).unwrap();
            device.run(&increment, written, (&mut short,)).unwrap();
            let mut seen = device.zeros::<u8>(1100).unwrap();
            device.run(&copy, 1100, (&short, &mut seen)).unwrap();
            assert!(!seen.to_vec().unwrap().contains(&SECRET), "{len} bytes on {device:?}");
        }
    }
}

#[test]
fn a_buffer_keeps_its_contents_as_kernels_change_its_layout() {
    const LEN: usize = 1001;
    let add_row = kernel(
        "kernel void k(global short *data) {
            data[get_global_id(1) * get_global_size(0) + get_global_id(0)] += get_global_id(1);
        }",
    );
    for device in devices() {
        let mut expected: Vec<i16> = (0..LEN as i16).collect();
        let mut data = device.upload(&expected).unwrap();
        for width in [7, 143, 11, 1001, 13, 1, 7] {
            device.run(&add_row, (width, LEN / width), (&mut data,)).unwrap();
            expected.iter_mut().enumerate().for_each(|(index, value)| *value += (index / width) as i16);
        }
        assert_eq!(data.to_vec().unwrap(), expected, "{device:?}");
    }
}
