// Ownership that depends on arguments is checked at the launch.
// level: extended

// case:
// buffer: int out[100]
// run: stride[10](out, 0)
// fails: work-items would write each element
// case:
// buffer: int out[100]
// run: stride[10](out, 12)
// fails: past the end
// case:
// buffer: int out[100]
// run: stride[10](out, -1)
// fails: before the start
kernel void stride(global int *out, int step) {
    out[step * get_global_id(0)] = get_global_id(0);
}

// case:
// buffer: int out[1000]
// run: rows[10](out, 20, 30)
// fails: overlap
kernel void rows(global int *out, int pitch, int w) {
    for (int x = 0; x < w; x++)
        out[pitch * get_global_id(0) + x] = x;
}

// case: n=10 | n=300
// buffer: int out[n * n]
// run: folded[n](out)
// fails: race to write
kernel void folded(global int *out) {
    int i = get_global_id(0);
    out[(i - 3) * (i - 3)] = i;
}
