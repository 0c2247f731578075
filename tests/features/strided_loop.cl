// level: extended

kernel void add(int n, global const float *a, global const float *b, global float *out) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        out[i] = a[i] + b[i];
}

// case: n=131 items=16
// bench: n=1024 items=256 | n=1048576 items=16384 | n=1048575 items=10000
// buffer: float a[n] = uniform(0, 1)
// buffer: float b[n] = uniform(0, 1)
// buffer: float out[n]
// run: add[items](n, a, b, out)
