// Stores at fixed strides, at affine indices, and to several elements from one work-item.
// level: extended

// case: n=1 | n=97
// buffer: int in[n] = random
// buffer: int out[3 * n + 2]
// run: strided[n](in, out)
kernel void strided(global const int *in, global int *out) {
    int i = get_global_id(0);
    out[3 * i + 2] = in[i];
}

// case: n=97 step=5 start=3 | n=97 step=-2 start=200 | n=1 step=0 start=7
// buffer: short in[n] = random
// buffer: short out[500]
// run: affine[n](in, out, step, start)
kernel void affine(global const short *in, global short *out, int step, int start) {
    int i = get_global_id(0);
    out[start + step * i] = in[i];
}

// case: w=1 h=1 | w=37 h=21
// buffer: float in[w * h] = uniform(0, 1)
// buffer: float out[w * h]
// run: transpose[w, h](in, out, w, h)
kernel void transpose(global const float *in, global float *out, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    out[x * h + y] = in[y * w + x];
}

// case: n=1 | n=101
// buffer: uchar in[n] = random
// buffer: uchar out[3 * n]
// run: three_bytes[n](in, out)
kernel void three_bytes(global const uchar *in, global uchar *out) {
    int i = get_global_id(0);
    out[3 * i] = in[i];
    if (in[i] & 1)
        out[3 * i + 2] = ~in[i];
}

// case: n=33
// buffer: int in[n] = random
// buffer: int out[2 * n]
// run: two_halves[n](in, out, n)
kernel void two_halves(global const int *in, global int *out, int n) {
    int i = get_global_id(0);
    out[i] = in[i] >> 16;
    out[n + i] = in[i] & 0xffff;
}

// case: w=10 h=7 | w=9 h=8
// buffer: uchar in[w * h] = random
// buffer: uchar out[w * h]
// run: mirror_rows[w, (h + 1) / 2](in, out, w, h)
kernel void mirror_rows(global const uchar *in, global uchar *out, int w, int h) {
    int x = get_global_id(0), top = get_global_id(1), bottom = h - 1 - top;
    out[top * w + x] = in[bottom * w + x];
    out[bottom * w + x] = in[top * w + x];
}

// case: w=13 h=6
// buffer: int in[w * h] = random
// buffer: int out[4 * w * h]
// run: blocks[w, h](in, out, w)
kernel void blocks(global const int *in, global int *out, int w) {
    int x = get_global_id(0), y = get_global_id(1);
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++)
            out[(2 * y + row) * 2 * w + 2 * x + column] = in[y * w + x] ^ (row * 2 + column);
}

// case: n=50
// buffer: int in[n] = random
// buffer: int out[2 * n]
// run: either_side[n](in, out)
kernel void either_side(global const int *in, global int *out) {
    int i = get_global_id(0);
    out[2 * i + (in[i] < 0 ? 1 : 0)] = in[i];
}
