// `convert_*` with saturation and each rounding mode.

#define MODES(type, x) \
    convert_##type##_sat(x), convert_##type##_sat_rte(x), convert_##type##_sat_rtp(x), convert_##type##_sat_rtn(x)

kernel void saturate_floats(global const float *in, global long16 *out) {
    int i = get_global_id(0);
    out[i] = (long16)(MODES(char, in[i]), MODES(ushort, in[i]), MODES(int, in[i]), MODES(uint, in[i]));
}

// case:
// buffer: float in[] = -0.5, 0.5, 1.5, 2.5, -1.5, -128.5, 126.5, 127.25, 65534.5, 65536.0, 2147483520.0, 2147483648.0,
//     -2147483648.0, -2147483904.0, 4294967040.0, 4294967296.0, 1e30, -1e30, inf, -inf
// buffer: long16 out[20]
// run: saturate_floats[20](in, out)

// case:
// buffer: float in[] = nan
// buffer: long16 out[1]
// run: saturate_floats[1](in, out)
// expect: out = 0

kernel void saturate_integers(global const long *in, global long16 *out) {
    int i = get_global_id(0);
    long n = in[i] >> (i & 63);
    out[i] = (long16)(convert_char_sat(n), convert_uchar_sat((char)n), convert_char_sat((uchar)n),
                      convert_short_sat((uint)n), convert_ushort_sat((int)n), convert_int_sat(n), convert_uint_sat(n),
                      convert_int_sat((uint)n), convert_uint_sat((short)n), convert_long_sat((ulong)n),
                      convert_ulong_sat(n), convert_uint_sat((ulong)n),
                      convert_long4(convert_uchar4((long4)(n, -n, n >> 4, 300))));
}

// case:
// buffer: long in[128] = random
// buffer: long16 out[128]
// run: saturate_integers[128](in, out)

kernel void round_to_floats(global const int2 *in, global float8 *out) {
    int i = get_global_id(0);
    out[i] = (float8)(convert_float2(in[i]), convert_float2_rtz(in[i]), convert_float2_rtp(in[i]),
                      convert_float2_rtn(in[i]));
}

// case:
// buffer: int2 in[] = 16777217, -16777219
// buffer: float8 out[1]
// run: round_to_floats[1](in, out)
// expect: out = 16777216.0, -16777220.0, 16777216.0, -16777218.0, 16777218.0, -16777218.0, 16777216.0, -16777220.0
