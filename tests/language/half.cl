// `half` as storage and in arithmetic, where each operation rounds to 11 bits.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void arithmetic(global const half *in, global float8 *out) {
    half big = in[0], one = in[1], third = one / 3;
    half2 pair = (half2)(big, one) * 0.5h;
    half whole, part = modf(in[2], &whole);
    out[get_global_id(0)] = (float8)((big + one) + one, big + 1.0f, third, -pair.y, (pair > one).x, big * 32,
                                     whole + 4 * part, sizeof(sqrt(pair)) + sizeof(isnan(pair)));
}

// case:
// buffer: half in[] = 2048.0, 1.0, 2.25
// buffer: float8 out[1]
// run: arithmetic[1](in, out)
// expect: out = 2048.0, 2049.0, 0.333251953125, -0.5, -1.0, inf, 3.0, 8.0

kernel void storage(global const float *in, global half *nearest, global half *down, global float4 *loaded,
                    global const half *halves) {
    int i = get_global_id(0);
    vstore_half(in[i], i, nearest);
    vstore_half2_rtn((float2)(in[i], -in[i]), i, down);
    loaded[i] = (float4)(vload_half(i, halves), vloada_half3(1, halves).z, vload_half3(1, halves).xz);
}

// case:
// buffer: float in[] = 2049.0, 2051.0, 70000.0
// buffer: half nearest[3]
// buffer: half down[6]
// buffer: float4 loaded[3]
// buffer: half halves[8] = index
// run: storage[3](in, nearest, down, loaded, halves)
// expect: nearest = 2048.0, 2052.0, inf
// expect: down = 2048.0, -2050.0, 2050.0, -2052.0, 65504.0, -inf
// expect: loaded = 0.0, 6.0, 3.0, 5.0, 1.0, 6.0, 3.0, 5.0, 2.0, 6.0, 3.0, 5.0
