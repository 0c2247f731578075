// After a barrier with a global fence, a work-item sees what the others of its group stored in buffers.
// level: extended

#define WAIT barrier(CLK_GLOBAL_MEM_FENCE)

// case: n=16 | n=320
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: int between[n]
// buffer: int out[n]
// run: through_a_buffer[n](in, between, out) local[16]
// case: n=320
// buffer: int a[n] = uniform(-1000, 1000)
// buffer: int b[n]
// run: through_a_buffer[n](a, b, a) local[16]
// run: through_a_buffer[n](b, b, a) local[16]
kernel void through_a_buffer(global const int *in, global int *between, global int *out) {
    int i = get_global_id(0);
    between[i] = 3 * in[i];
    WAIT;
    out[i] = between[i ^ 15];
}

// case: n=300
// buffer: uchar data[n] = random
// run: reverse_in_place[n](data) local[15]
kernel void reverse_in_place(global uchar *data) {
    data += get_group_id(0) * get_local_size(0);
    uchar value = data[get_local_size(0) - 1 - get_local_id(0)];
    WAIT;
    data[get_local_id(0)] = value;
}

// case: n=512 size=32
// buffer: int data[n] = uniform(-1000, 1000)
// run: reduce_in_place[n](data) local[size]
kernel void reduce_in_place(global int *data) {
    for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
        if (get_local_id(0) < s)
            data[get_global_id(0)] += data[get_global_id(0) + s];
        WAIT;
    }
}

// Each row needs the row above, as in seam carving.
// case: w=20 h=9 pictures=14
// buffer: int energy[w * h * pictures] = uniform(0, 100)
// run: row_by_row[w * pictures](energy, h) local[w]
kernel void row_by_row(global int *energy, int h) {
    int x = get_local_id(0), w = get_local_size(0);
    global int *row = energy + w * h * get_group_id(0);
    for (int y = 1; y < h; y++, row += w) {
        row[w + x] += min(row[x], min(row[max(x - 1, 0)], row[min(x + 1, w - 1)]));
        WAIT;
    }
}

// case: n=288 steps=5
// buffer: uint a[n] = random
// buffer: uint b[n]
// run: ping_pong[n](a, b, steps) local[32]
kernel void ping_pong(global uint *from, global uint *to, int steps) {
    int i = get_global_id(0);
    for (int step = 0; step < steps; step++) {
        to[i] = from[i] + 3 * from[i ^ 1 << step];
        WAIT;
        global uint *written = to;
        to = from;
        from = written;
    }
}

// A store through one parameter is seen through the other, when both are one buffer.
// case: n=320
// buffer: int data[n] = uniform(-1000, 1000)
// buffer: int other[n] = uniform(-1000, 1000)
// buffer: int same[n]
// buffer: int apart[n]
// run: passed_twice[n](data, data, same) local[16]
// run: passed_twice[n](data, other, apart) local[16]
kernel void passed_twice(global int *written, global const int *read, global int *out) {
    local int tile[16];
    int l = get_local_id(0), i = get_global_id(0);
    tile[l] = read[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    written[i] = tile[15 - l] + 1;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[i] = 1000 * read[i ^ 1] + tile[l ^ 2];
}
