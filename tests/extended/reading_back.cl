// Loads from the buffer that is being written. None may be stale after the work-item's own store.
// level: extended

// case: n=40
// buffer: int data[2 * n] = uniform(-1000, 1000)
// run: butterfly[n](data, n)
kernel void butterfly(global int *data, int n) {
    int i = get_global_id(0), a = data[i], b = data[i + n];
    data[i] = a + b;
    data[i + n] = a - b;
}

// case: n=40
// buffer: int data[2 * n] = uniform(-1000, 1000)
// run: after_own_store[n](data)
kernel void after_own_store(global int *data) {
    int i = get_global_id(0);
    data[2 * i] += 7;
    data[2 * i + 1] = 3 * data[2 * i];
}

// case: n=40
// buffer: int which[n] = uniform(0, 2)
// buffer: int data[2 * n] = uniform(-1000, 1000)
// buffer: int out[n]
// run: chosen_by_data[n](which, data, out)
kernel void chosen_by_data(global const int *which, global int *data, global int *out) {
    int i = get_global_id(0);
    data[2 * i + 1] = i;
    out[i] = data[2 * i + (which[i] & 1)];
}

// case: n=40
// buffer: uint data[2 * n] = random
// run: other_width[n](data)
kernel void other_width(global uint *data) {
    int i = get_global_id(0);
    ((global uchar *)data)[8 * i + 1] = i;
    data[2 * i + 1] = data[2 * i];
}

// case: n=40
// buffer: int data[2 * n] = uniform(-1000, 1000)
// run: one_buffer_twice[n](data, data)
kernel void one_buffer_twice(global int *a, global int *b) {
    int i = get_global_id(0);
    a[2 * i] = i;
    b[2 * i + 1] = b[2 * i] + a[2 * i + 1];
}
