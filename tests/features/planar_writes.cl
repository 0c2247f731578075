// level: extended

kernel void to_planes(global const uchar4 *in, global float *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    float4 colour = convert_float4(in[i]) * 0x1p-8f;
    out[i] = colour.x;
    out[i + n] = colour.y;
    out[i + 2 * n] = colour.z;
}

// case: n=131
// bench: n=1024 | n=262144 | n=262143
// buffer: uchar4 in[n] = random
// buffer: float out[3 * n]
// run: to_planes[n](in, out)
