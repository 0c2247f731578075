// A texture cannot be read while it is drawn to.

kernel void accumulate(global const float *x, global float *y) {
    int i = get_global_id(0);
    y[i] += x[i];
}

// case:
// buffer: float x[1001] = uniform(0, 1)
// buffer: float y[1001] = uniform(0, 1)
// run: 100 times accumulate[1001](x, y)

// One buffer for both parameters, which is sound because each work-item touches only its own element.
// case:
// buffer: float y[5] = index
// run: 10 times accumulate[5](y, y)
// expect: y = 0, 1024, 2048, 3072, 4096

kernel void smooth(int n, global const float *in, global float *out) {
    int i = get_global_id(0);
    out[i] = 0.5f * (in[(i + 1) % n] + in[(i + n - 1) % n]);
}

// case:
// buffer: float a[1001] = uniform(1, 2)
// buffer: float b[1001]
// run: 50 times smooth[1001](1001, a, b); smooth[1001](1001, b, a)
