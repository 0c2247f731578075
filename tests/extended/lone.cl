// A single work-item may store anywhere.
// level: extended

// case:
// buffer: int in[3] = 5, 1, 5
// buffer: int out[8]
// run: anywhere[1](in, out)
kernel void anywhere(global const int *in, global int *out) {
    out[0] = 9;
    out[in[0]] = 1;
    out[in[1]] = 2;
    out[in[2]] += 10;
}

// case: n=10 | n=300
// buffer: uchar in[n] = uniform(0, 16)
// buffer: int last[16]
// run: last_seen[1](in, last, n)
kernel void last_seen(global const uchar *in, global int *last, int n) {
    for (int i = 0; i < n; i++)
        last[in[i]] = i;
}

// case: n=10 | n=200
// buffer: int in[n] = uniform(-50, 50)
// buffer: int out[n]
// buffer: int count[1]
// run: keep_positive[1](in, out, count, n)
kernel void keep_positive(global const int *in, global int *out, global int *count, int n) {
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (in[i] > 0)
            out[kept++] = in[i];
    *count = kept;
}

// case: n=30
// buffer: int out[n]
// run: fibonacci[1](out, n)
kernel void fibonacci(global int *out, int n) {
    out[0] = out[1] = 1;
    for (int i = 2; i < n; i++)
        out[i] = out[i - 1] + out[i - 2];
}
