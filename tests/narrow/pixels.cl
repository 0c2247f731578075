// Image kernels on small integers, which GPUs with fp16 or fp24 fragments must run.
// A width of 1920 is past the 1024 that fp16 can count to in halves, so only varyings can address it.

// case: w=61 h=37 | w=1920 h=3
// buffer: uchar4 in[w * h] = random
// buffer: uchar4 out[w * h]
// run: invert[w, h](w, in, out)
// buffer: uchar4 bright[w * h]
// run: brighten[w, h](w, 40, in, bright)
// buffer: uchar4 soft[w * h]
// run: soften[w, h](w, h, in, soft)
kernel void invert(int width, global const uchar4 *in, global uchar4 *out) {
    int i = get_global_id(1) * width + get_global_id(0);
    out[i] = (uchar4)((uchar3)(255) - in[i].xyz, in[i].w);
}

kernel void brighten(int width, int amount, global const uchar4 *in, global uchar4 *out) {
    int i = get_global_id(1) * width + get_global_id(0);
    out[i] = convert_uchar4_sat(convert_int4(in[i]) + amount);
}

kernel void soften(int width, int height, global const uchar4 *in, global uchar4 *out) {
    int x = get_global_id(0), y = get_global_id(1);
    int4 sum = 4 * convert_int4(in[y * width + x]);
    sum += convert_int4(in[y * width + max(x - 1, 0)]) + convert_int4(in[y * width + min(x + 1, width - 1)]);
    sum += convert_int4(in[max(y - 1, 0) * width + x]) + convert_int4(in[min(y + 1, height - 1) * width + x]);
    out[y * width + x] = convert_uchar4(sum >> 3);
}

// The weighted sum needs 16 bits, which is more than one fp16 holds.
// case: w=64 h=37
// buffer: uchar4 in[w * h] = random
// buffer: uchar out[w * h]
// run: grey[w, h](w, in, out)
// buffer: uchar mask[w * h]
// run: threshold[w, h](w, 100, out, mask)
kernel void grey(int width, global const uchar4 *in, global uchar *out) {
    int i = get_global_id(1) * width + get_global_id(0);
    out[i] = (77 * in[i].x + 150 * in[i].y + 29 * in[i].z) >> 8;
}

kernel void threshold(int width, int level, global const uchar *in, global uchar *out) {
    int i = get_global_id(1) * width + get_global_id(0);
    out[i] = in[i] > level ? 255 : 0;
}

// case: w=61 h=37 | w=1920 h=3
// image: CL_RGBA CL_UNSIGNED_INT8 in[w, h] = random
// image: CL_RGBA CL_UNSIGNED_INT8 out[w, h] = 0
// run: dilate[w, h](in, out)
kernel void dilate(read_only image2d_t in, write_only image2d_t out) {
    const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    uint4 across = max(read_imageui(in, edge, at - (int2)(1, 0)), read_imageui(in, edge, at + (int2)(1, 0)));
    write_imageui(out, at, max(across, read_imageui(in, edge, at)));
}

// Moving a float is no arithmetic, and keeps all its bits.
// case: n=3000
// buffer: uint in[n] = random
// buffer: uint out[n]
// run: copy[n](in, out)
kernel void copy(global const float *in, global float *out) {
    int i = get_global_id(0);
    out[i] = in[i];
}

// A border needs the position itself, and nine neighbours need more varyings than Mali-400 has.
// case: w=64 h=37 | w=8 h=1100 | w=4400 h=3
// buffer: uchar in[w * h] = random
// buffer: uchar out[w * h]
// run: outline[w, h](w, h, in, out)
kernel void outline(int width, int height, global const uchar *in, global uchar *out) {
    int x = get_global_id(0), y = get_global_id(1), least = 255;
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                least = min(least, (int)in[(y + dy) * width + x + dx]);
    out[y * width + x] = least;
}
