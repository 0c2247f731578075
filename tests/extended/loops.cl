// Stores that move with a loop.
// level: extended

// case: w=1 h=3 | w=41 h=9
// buffer: int in[w * h] = uniform(-1000, 1000)
// buffer: int out[w * h]
// run: running_sums[h](in, out, w)
kernel void running_sums(global const int *in, global int *out, int w) {
    int y = get_global_id(0), sum = 0;
    for (int x = 0; x < w; x++) {
        sum += in[y * w + x];
        out[y * w + x] = sum;
    }
}

// case: n=1000 chunk=37 items=28 | n=50 chunk=3 items=20
// buffer: int in[n] = random
// buffer: int out[n]
// run: chunks[items](in, out, n, chunk)
kernel void chunks(global const int *in, global int *out, int n, int chunk) {
    int start = get_global_id(0) * chunk;
    for (int i = start; i < min(start + chunk, n); i++)
        out[i] = ~in[i];
}

// case: n=1 items=64 | n=64 items=64 | n=1003 items=64 | n=5000 items=7
// buffer: int x[n] = uniform(-1000, 1000)
// buffer: int y[n] = uniform(-1000, 1000)
// run: grid_stride[items](x, y, long(n))
kernel void grid_stride(global const int *x, global int *y, long n) {
    for (long i = get_global_id(0); i < n; i += get_global_size(0))
        y[i] += 3 * x[i];
}

// case: n=23
// buffer: int in[n * n] = random
// buffer: int out[n * n]
// run: lower_triangle[n](in, out, n)
kernel void lower_triangle(global const int *in, global int *out, int n) {
    int y = get_global_id(0);
    for (int x = 0; x <= y; x++)
        out[y * n + x] = in[x * n + y];
}

// case: w=30 h=11
// buffer: int in[w * h] = uniform(0, 20)
// buffer: int out[w * h]
// run: until_zero[h](in, out, w)
kernel void until_zero(global const int *in, global int *out, int w) {
    int y = get_global_id(0);
    for (int x = 0; x < w && in[y * w + x] != 0; x++)
        out[y * w + x] = x;
}

// case: n=19 k=40
// buffer: int in[n * k] = uniform(-1000, 1000)
// buffer: int out[2 * n] = uniform(-1000, 1000)
// run: accumulate[n](in, out, k)
kernel void accumulate(global const int *in, global int *out, int k) {
    int i = get_global_id(0);
    for (int j = 0; j < k; j++)
        out[2 * i + 1] += in[i * k + j];
}
