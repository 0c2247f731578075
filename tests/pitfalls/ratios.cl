// A small integer that passes through floats may become a ratio of integers, which is exact even if the GPU divides badly.

// Ties that go to even are no ratio. The others are, with clamps at one end, at both or at none.
kernel void ratios(global const int *in, global int8 *out) {
    int n = (in[get_global_id(0)] & 4095) - 1000, byte = n & 255;
    out[get_global_id(0)] = (int8)(convert_int_rte(n / 9.0f), convert_int_rte(n / 4.0f), (int)(n / 7.0f),
                                   (int)floor(n / 41.0f), convert_uchar_sat_rte(n * 0.2f + 3.0f),
                                   convert_uchar_sat_rte(byte / 255.0f * 255.0f),
                                   convert_uchar_sat_rte(300.0f - byte / 3.0f * 4.0f), (uint)(byte / 5.0f));
}

// case:
// buffer: int in[4096] = index
// buffer: int8 out[4096]
// run: ratios[4096](in, out)

// These are continuous, so the whole part and the fraction must come from the same quotient, whatever its last bit.
kernel void continuous(global const float *in, global float2 *out) {
    int x = get_global_id(0);
    float at = x / 82.0f, left = floor(at), part = at - left;
    out[x] = (float2)(in[(int)left] * (1.0f - part) + in[(int)left + 1] * part, exp2(x / 164.0f));
}

// case: n=1000
// buffer: float in[n] = index
// buffer: float2 out[n]
// run: continuous[n](in, out)
// tolerance: out 0.001: the error of a division, which exp2 magnifies

// The same, when the two parts go to buffers that no fragment writes together.
kernel void take_apart(global uchar *whole, global float *part) {
    float at = get_global_id(0) / 82.0f;
    whole[get_global_id(0)] = at;
    part[get_global_id(0)] = at - floor(at);
}

kernel void put_together(global uchar *whole, global float *part) {
    part[get_global_id(0)] += whole[get_global_id(0)];
    whole[get_global_id(0)] = 0;
}

// case: n=1000
// buffer: uchar whole[n]
// buffer: float part[n]
// run: take_apart[n](whole, part); put_together[n](whole, part)
// tolerance: part 0.001: the error of a division
