// Large regions whose frame is drawn apart from their interior.

// Leaves its border alone.
kernel void relax(int width, int height, int reach, global const int *in, global int *out) {
    int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
    if (x >= reach && y >= reach && x < width - reach && y < height - reach)
        out[i] = in[i - reach] ^ in[i + reach * width];
}

// case: w=1024 h=768 reach=1 | w=1021 h=771 reach=7 | w=1030 h=900 reach=37
// buffer: int in[w * h] = random
// buffer: int out[w * h] = index
// run: relax[w, h](w, h, reach, in, out); relax[w, h](w, h, reach, out, in)

// One output is read everywhere, and the other only where no work-item owns it.
kernel void shift(int n, global const uint *in, global uint *last, global uint *older) {
    int i = get_global_id(0);
    if (i > 0 && i < n) {
        older[i] = last[i];
        last[i] = in[i];
    }
}

// case: n=1048575 | n=1000003 | n=400001
// buffer: uint in[1048576] = random
// buffer: uint last[1048576] = index
// buffer: uint older[1048576] = random
// run: shift[1048576](n, in, last, older); shift[1048576](n, older, in, last)
