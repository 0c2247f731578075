// Reads that are clamped to the ends of a row leave the clamp to the sampler, wherever in a texel the row ends.

#define NEIGHBOURS(name, type)                                                                      \
    kernel void name(int w, int h, global const type *in, global type *out) {                       \
        int x = get_global_id(0), y = get_global_id(1);                                             \
        type far = in[max(y - 2, 0) * w + min(x + 19, w - 1)];                                      \
        type left = in[y * w + (x < 3 ? 0 : x - 3)];                                                \
        type right = in[min(y + 1, h - 1) * w + clamp(x + 1, 0, w - 1)];                            \
        type inner = in[y * w + clamp(2 * x - 5, 1, max(w - 2, 1))];                                \
        out[y * w + x] = far + left + left + right - inner;                                         \
    }

NEIGHBOURS(bytes, uchar)
NEIGHBOURS(shorts, short)
NEIGHBOURS(pairs, uchar2)
NEIGHBOURS(words, uint)

// case: w=2 h=3 | w=77 h=5 | w=80 h=6
// buffer: uchar a[w * h] = random
// buffer: uchar b[w * h]
// buffer: short c[w * h] = uniform(-5000, 5000)
// buffer: short d[w * h]
// buffer: uchar2 e[w * h] = random
// buffer: uchar2 f[w * h]
// buffer: uint g[w * h] = random
// buffer: uint i[w * h]
// run: bytes[w, h](w, h, a, b); shorts[w, h](w, h, c, d); pairs[w, h](w, h, e, f); words[w, h](w, h, g, i)

// A range that starts in the middle of the row, for an element that is wider than a texel.
kernel void right_part(int w, global const uchar *in, global int2 *out) {
    int x = get_global_id(0), y = get_global_id(1);
    out[y * w + x] = (int2)in[y * w + clamp(x + 1, 0, w - 1)];
}

// case:
// buffer: uchar in[32, 3] = random
// buffer: int2 out[32 * 3]
// run: right_part[14, 3](32, in, out) offset[18, 0]
