// Elements that nobody writes keep their contents, even inside a texel that is written.

kernel void every_third(global uchar *out) {
    int i = get_global_id(0);
    if (i % 3 == 0)
        out[i] = 1;
}

// case: n=6 | n=7 | n=1001
// buffer: uchar out[n] = 10, 20, 30, 40, 50, 60
// run: every_third[n](out)
// expect: out = 1, 20, 30, 1, 50, 60

// The range covers a part of the buffer.
// case: n=1 first=0 | n=498 first=0 | n=301 first=203
// buffer: uchar out[1001] = random
// run: every_third[n](out) offset[first]

kernel void one_lane(global const short *in, global short4 *out) {
    int i = get_global_id(0);
    if (in[i] > 0)
        out[i].y = in[i];
}

// case:
// buffer: short in[1001] = random
// buffer: short4 out[1001] = random
// run: one_lane[1001](in, out)

kernel void window(int pitch, global float *out) {
    out[get_global_id(1) * pitch + get_global_id(0)] = 1.0f;
}

// Any bits survive, NaNs and denormals among them.
// case:
// buffer: uint out[50 * 40] = random
// run: window[13, 17](50, out) offset[5, 3]
