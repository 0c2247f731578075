// Indices that are the work-item's own only because of the condition under which they are reached.

kernel void ends(int n, global int *out) {
    int i = get_global_id(0);
    if (i == 0)
        out[0] = -1;
    else if (n - 1 == i)
        out[n - 1] += 100;
    else
        out[i] = i;
}

// case:
// buffer: int out[4] = 7
// run: ends[4](4, out)
// expect: out = -1, 1, 2, 107

kernel void flagged(int w, int h, global int *out) {
    int x = get_global_id(0), y = get_global_id(1);
    int id = x < w && y < h ? y * w + x : -1;
    if (id >= 0)
        out[id] = 10 * y + x;
}

// case:
// buffer: int out[6]
// run: flagged[8, 8](3, 2, out)
// expect: out = 0, 1, 2, 10, 11, 12

kernel void bound_from_a_loop(int n, global int *out) {
    int i = get_global_id(0), odd = 0;
    for (int j = 0; j < n; j++)
        odd += j & 1;
    if (i < odd)
        out[i] = odd;
}

// case:
// buffer: int out[4] = 0
// run: bound_from_a_loop[4](7, out)
// expect: out = 3, 3, 3, 0
