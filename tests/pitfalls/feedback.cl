// A texture cannot be read while it is drawn to.

kernel void accumulate(global const float *x, global float *y) {
    int i = get_global_id(0);
    y[i] += x[i];
}

// case:
// buffer: float x[1001] = uniform(0, 1)
// buffer: float y[1001] = uniform(0, 1)
// run: 100 times accumulate[1001](x, y)

// The checker took `x` to be read-only, so at the stream level it cannot be `y` too.
// case:
// buffer: float y[5] = index
// run: accumulate[5](y, y)
// fails: same buffer
// expect: y = index

kernel void smooth(int n, global const float *in, global float *out) {
    int i = get_global_id(0);
    out[i] = 0.5f * (in[(i + 1) % n] + in[(i + n - 1) % n]);
}

// case:
// buffer: float a[1001] = uniform(1, 2)
// buffer: float b[1001]
// run: 50 times smooth[1001](1001, a, b); smooth[1001](1001, b, a)
