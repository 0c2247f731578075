// Kernels that are over one of an old GPU's limits on a shader. Their arithmetic is exact, so a value that loses a bit
// on its way between passes shows.
#pragma OPENCL FP_CONTRACT OFF

#define TIMES_4(step) step step step step
#define TIMES_16(step) TIMES_4(TIMES_4(step))

// Instructions.
// case: n=200
// buffer: float in[n] = uniform(-1, 1)
// buffer: float out[n]
// run: long_chain[n](in, out)
kernel void long_chain(global const float *in, global float *out) {
    float x = in[get_global_id(0)];
    TIMES_16(TIMES_16(x = x * x - 1.25f;))
    out[get_global_id(0)] = x;
}

// Constants.
// case: n=200
// buffer: float in[n] = uniform(-1, 1)
// buffer: float out[n]
// run: many_constants[n](0.25, in, out)
kernel void many_constants(float k, global const float *in, global float *out) {
    float x = in[get_global_id(0)];
    TIMES_16(TIMES_16(k += 0.125f; x = k - x;) TIMES_4(k += 0.5f; x += k;))
    out[get_global_id(0)] = x;
}

// Registers: every term is needed again after the sum of them all.
// case: n=200
// buffer: float in[n] = uniform(0, 1)
// buffer: float out[n]
// run: many_live[n](in, out)
kernel void many_live(global const float *in, global float *out) {
    float terms[96], x = in[get_global_id(0)], sum = 0.0f;
    for (int k = 0; k < 96; k++)
        sum += terms[k] = x = x * x - 1.5f;
    for (int k = 0; k < 96; k++)
        sum = terms[k] - sum * 0.5f;
    out[get_global_id(0)] = sum;
}

// Outputs.
// case: n=200
// buffer: uchar4 in[n] = random
// buffer: uchar4 a[n]
// buffer: uchar4 b[n]
// buffer: int4 c[n]
// run: many_outputs[n](in, a, b, c)
kernel void many_outputs(global uchar4 *in, global uchar4 *a, global uchar4 *b, global int4 *c) {
    int i = get_global_id(0);
    uchar4 pixel = in[i];
    in[i] = pixel.wzyx, a[i] = pixel / (uchar)2, b[i] = pixel.yxwz, c[i] = convert_int4(pixel) * 1000;
}

// Dependent reads.
// case: n=256
// buffer: uchar4 next[n] = random
// buffer: uchar4 out[n]
// run: chase[n](next, out)
kernel void chase(global const uchar4 *next, global uchar4 *out) {
    uchar4 at = next[get_global_id(0)];
    TIMES_4(at = next[at.x]; at = next[at.y];)
    out[get_global_id(0)] = at;
}

// Single operations that are too large.
// case: n=200
// buffer: uint a[n] = random
// buffer: uint b[n] = random
// buffer: uint out[n]
// run: wide_steps[n](a, b, out)
kernel void wide_steps(global const uint *a, global const uint *b, global uint *out) {
    int i = get_global_id(0);
    out[i] = (a[i] ^ b[i]) / (b[i] >> 9 | 1) + a[i] * b[i];
}
