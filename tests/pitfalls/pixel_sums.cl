// Sums of bytes are regrouped, which may not change a result.

uchar4 at(global const uchar4 *in, int dx, int dy) {
    int w = get_global_size(0), h = get_global_size(1);
    return in[clamp((int)get_global_id(1) + dy, 0, h - 1) * w + clamp((int)get_global_id(0) + dx, 0, w - 1)];
}

// The channels of `sharp` take negative values, and those of `heavy` need more than half a word.
kernel void colour(global const uchar4 *in, global int4 *sharp, global int4 *heavy, global uchar4 *mean) {
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    int4 left = convert_int4(at(in, -1, 0)), own = convert_int4(at(in, 0, 0)), right = convert_int4(at(in, 1, 0));
    int4 up = convert_int4(at(in, 0, -1)), down = convert_int4(at(in, 0, 1));
    sharp[i] = 129 * own - 32 * (left + right + up + down) + i;
    heavy[i] = 129 * own - 32 * (left + right + up) - 33 * down;
    mean[i] = convert_uchar4_sat_rte(convert_float4(left + own + right + up + down) / 5.0f);
}

// case: w=1 h=1 | w=16 h=9 | w=37 h=11
// buffer: uchar4 in[w * h] = random
// buffer: int4 sharp[w * h]
// buffer: int4 heavy[w * h]
// buffer: uchar4 mean[w * h]
// run: colour[w, h](in, sharp, heavy, mean)

// case: w=16 h=9
// buffer: uchar4 in[w * h] = 0, 255, 255, 0, 255, 0, 0, 255, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 255
// buffer: int4 sharp[w * h]
// buffer: int4 heavy[w * h]
// buffer: uchar4 mean[w * h]
// run: colour[w, h](in, sharp, heavy, mean)

// Neighbours share most of their terms, and a sum is a term of the next.
kernel void grey(int width, global const uchar *in, global short *binomial, global uchar *box) {
    int i = get_global_id(1) * width + get_global_id(0), weights[5] = {1, 4, 6, 4, 1}, weighted = 0, plain = 0;
    for (int y = 0; y < 5; y++)
        for (int x = 0; x < 5; x++) {
            weighted += weights[y] * weights[x] * in[i + y * width + x];
            plain += in[i + y * width + x];
        }
    binomial[i] = weighted - 10 * plain;
    box[i] = plain / 25;
}

// case: w=32 h=7 | w=45 h=9
// buffer: uchar in[w * (h + 5)] = random
// buffer: short binomial[w * h]
// buffer: uchar box[w * h]
// run: grey[w, h](w, in, binomial, box)
