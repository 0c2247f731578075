// The kernels of `fragcl selftest`. Each leans on one thing that a GPU or its driver may get wrong.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF

#define TIMES_4(step) step step step step

kernel void copy(global const uint *in, global uint *out) {
    out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void number(global const uint *in, global uint *out) {
    out[get_global_id(0)] = get_global_id(0);
}

kernel void gather(global const uint *in, global uint *out) {
    out[get_global_id(0)] = in[in[get_global_id(0)] % get_global_size(0)];
}

kernel void mix_bytes(global const uchar4 *in, global uchar4 *out) {
    int4 own = convert_int4(in[get_global_id(0)]);
    out[get_global_id(0)] = convert_uchar4((3 * own + own.yzwx) >> 2);
}

kernel void double_halves(global const half *in, global half *out) {
    out[get_global_id(0)] = in[get_global_id(0)] + in[get_global_id(0)];
}

kernel void square(global const uint *in, global uint *out) {
    out[get_global_id(0)] = in[get_global_id(0)] * in[get_global_id(0)];
}

kernel void divide(global const ushort2 *in, global ushort2 *out) {
    ushort2 own = in[get_global_id(0)];
    out[get_global_id(0)] = (ushort2)(own.x / own.y, own.x % own.y);
}

kernel void scramble(global const uint *in, global uint *out) {
    uint bits = in[get_global_id(0)];
    TIMES_4(bits ^= bits << 13; bits ^= bits >> 17;)
    out[get_global_id(0)] = bits;
}

kernel void count(global const uint *in, global uint *out) {
    uint sum = 0;
    for (uint step = in[get_global_id(0)]; step; step--)
        sum += step & 3;
    out[get_global_id(0)] = sum;
}

kernel void double_floats(global const float *in, global float *out) {
    out[get_global_id(0)] = in[get_global_id(0)] * 2.0f;
}

kernel void absorb(global const float *in, global float *out) {
    float large = in[get_global_id(0)];
    out[get_global_id(0)] = (large + 1.0f) - large;
}

kernel void functions(global const float *in, global float *out) {
    float x = in[get_global_id(0)];
    out[get_global_id(0)] = 2.0f + sin(x) + log(x);
}
