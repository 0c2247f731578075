// Pixels of three bytes, which straddle texels.

kernel void sepia(global const uchar *in, global uchar *out) {
    size_t i = get_global_id(0);
    uint3 c = convert_uint3(vload3(i, in));
    uint3 toned = c.x * (uint3)(101, 89, 70) + c.y * (uint3)(197, 176, 137) + c.z * (uint3)(48, 43, 34);
    vstore3(convert_uchar3_sat(toned / 256), i, out);
}

// case: n=1 | n=1001 | n=4096
// buffer: uchar in[3 * n] = random
// buffer: uchar out[3 * n + 2]
// run: sepia[n](in, out)
