// Arithmetic on halves, which GPUs with fp16 or fp24 fragments must run.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// case: n=5 | n=1000
// buffer: half x[n] = 1.5, -2.25, 1000, 0.125, 0
// run: scale[n](half(3), x)
// expect: x = 4.5, -6.75, 3000, 0.375, 0
kernel void scale(half a, global half *x) {
    x[get_global_id(0)] *= a;
}

// case:
// buffer: half x[] = 1.5, -2.25, 65504, -0.0009765625
// buffer: half out[4]
// run: rectify[4](x, out)
// expect: out = 1.5, 0, 65504, 0
kernel void rectify(global const half *x, global half *out) {
    int i = get_global_id(0);
    out[i] = x[i] > (half)0 ? x[i] : (half)0;
}
