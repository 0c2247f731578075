// Integers keep every bit, although a float holds only 24.

kernel void negative(global const int *in, global int4 *out) {
    int a = in[0], b = in[1];
    out[get_global_id(0)] = (int4)(a / b, a % b, a >> (b - 1), a >> 31);
}

// case:
// buffer: int in[] = -7, 2
// buffer: int4 out[1]
// run: negative[1](in, out)
// expect: out = -3, -1, -4, -1

kernel void past_24_bits(global const uint *in, global uint4 *out) {
    out[get_global_id(0)] = (uint4)((int)in[0] + (int)in[1], in[2] * in[2], in[0] > in[0] - 1, in[3] + in[1]);
}

// case:
// buffer: uint in[] = 16777217, 2, 65537, 0xffffffff
// buffer: uint4 out[1]
// run: past_24_bits[1](in, out)
// expect: out = 16777219, 131073, 1, 1

kernel void arguments_past_24_bits(int a, int b, uint c, global uint2 *out) {
    int i = get_global_id(0);
    out[i] = (uint2)(a + b + i, c * (c + i));
}

// case:
// buffer: uint2 out[2]
// run: arguments_past_24_bits[2](16777217, 2, 65537, out)
// expect: out = 16777219, 131073, 16777220, 196610

kernel void top_bit(global const uint *in, global uint4 *out) {
    out[get_global_id(0)] = (uint4)(in[0] ^ in[1], in[2] << in[3], (int)in[2] << (int)in[4], in[0] >> in[3]);
}

// case:
// buffer: uint in[] = 0x80000001, 0xffffffff, 1, 31, 33
// buffer: uint4 out[1]
// run: top_bit[1](in, out)
// expect: out = 0x7ffffffe, 0x80000000, 2, 1

kernel void narrow(global const int *in, global const float *x, global int4 *out) {
    out[get_global_id(0)] = (int4)((uchar)(in[0] + in[1]), (char)in[0], convert_uchar_sat(x[0]), (short)(in[0] * in[0]));
}

// case:
// buffer: int in[] = 200, 100
// buffer: float x[] = -1.5
// buffer: int4 out[1]
// run: narrow[1](in, x, out)
// expect: out = 44, -56, 0, -25536

kernel void operators(global const uint *in, global uint8 *out) {
    int i = get_global_id(0);
    uint a = in[i], b = in[i + 1];
    out[i] = (uint8)(a + b, a - b, a * b, a & b, a | ~b, a << b, (int)a >> b, (a < b) + 2 * ((int)a < (int)b));
}

// case:
// buffer: uint in[1001] = random
// buffer: uint8 out[1000]
// run: operators[1000](in, out)

// A driver must not take the signed and the unsigned conversion of one value for the same.
kernel void both_signs(global const int *n, global const float *x, global float2 *floats, global uint2 *integers) {
    int i = get_global_id(0);
    floats[i] = (float2)(n[i], (uint)n[i]);
    integers[i] = (uint2)(convert_int_sat(x[i]), (uint)x[i]);
}

// case:
// buffer: int n[] = -256, 5
// buffer: float x[] = 4e9, 7.5
// buffer: float2 floats[2]
// buffer: uint2 integers[2]
// run: both_signs[2](n, x, floats, integers)
// expect: floats = -256, 4294967040, 5, 5
// expect: integers = 0x7fffffff, 4000000000, 7, 7

// NVIDIA loses the negation in a maximum of three, if an absolute value is spelt as a maximum.
kernel void above_its_size(global const int *n, global int *out) {
    int i = get_global_id(0);
    out[i] = max(n[i], (int)abs(n[i + 1]));
}

// case:
// buffer: int n[] = 1, -2, -7, 0x80000000
// buffer: int out[3]
// run: above_its_size[3](n, out)
// expect: out = 2, 7, -7
