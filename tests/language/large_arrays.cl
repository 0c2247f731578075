// Large private arrays at run-time indices. Some GPUs keep them in memory, and the host runs the small launches.

// case: w=8 h=4 | w=20 h=14
// buffer: uchar in[w * h] = random
// buffer: uchar out[w * h]
// run: insertion_sort[w, h](in, out, w, h)
kernel void insertion_sort(global const uchar *in, global uchar *out, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1), n = 0;
    uchar v[25];
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++) {
            uchar p = in[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)];
            int j = n++;
            while (j > 0 && v[j - 1] > p) { v[j] = v[j - 1]; j--; }
            v[j] = p;
        }
    out[y * w + x] = v[12];
}

// case: w=8 h=4 | w=20 h=14
// buffer: uchar in[w * h] = random
// buffer: uchar out[w * h]
// run: counting_median[w, h](in, out, w, h)
kernel void counting_median(global const uchar *in, global uchar *out, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    ushort bins[256];
    for (int k = 0; k < 256; k++) bins[k] = 0;
    for (int dy = -3; dy <= 3; dy++)
        for (int dx = -3; dx <= 3; dx++)
            bins[in[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)]]++;
    int k = 0, sum = bins[0];
    while (sum < 25) sum += bins[++k];
    out[y * w + x] = k;
}

// An initialiser, and a pointer to the array in a helper.
// case: n=5 | n=300
// buffer: int in[4 * n] = uniform(0, 130)
// buffer: int out[n]
// run: counts[n](in, out)
void add(int *bins, int bin) {
    if (bin < 128)
        bins[bin] += bin;
}

kernel void counts(global const int *in, global int *out) {
    int i = get_global_id(0), bins[128] = {7, 8, 9};
    for (int k = 0; k < 4; k++)
        add(bins, in[4 * i + k]);
    out[i] = bins[in[4 * i] & 127] + bins[in[4 * i + 1] % 3];
}
