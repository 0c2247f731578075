// Running sums within a group.
// level: extended

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

// case: n=8 size=8 | n=320 size=64 | n=299 size=23
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: int waited[n]
// buffer: int swapped[n]
// buffer: int flipped[n]
// buffer: int padded[n]
// run: two_barriers[n](in, waited, local(4 * size)) local[size]
// run: swapped_pointers[n](in, swapped, local(4 * size), local(4 * size)) local[size]
// run: two_halves[n](in, flipped, local(8 * size)) local[size]
// run: zeros_in_front[n](in, padded, local(8 * size)) local[size]
kernel void two_barriers(global const int *in, global int *out, local int *sums) {
    int l = get_local_id(0);
    sums[l] = in[get_global_id(0)];
    for (int d = 1; d < get_local_size(0); d *= 2) {
        WAIT;
        int before = l >= d ? sums[l - d] : 0;
        WAIT;
        sums[l] += before;
    }
    out[get_global_id(0)] = sums[l];
}

kernel void swapped_pointers(global const int *in, global int *out, local int *from, local int *to) {
    int l = get_local_id(0);
    from[l] = in[get_global_id(0)];
    WAIT;
    for (int d = 1; d < get_local_size(0); d <<= 1) {
        if (l >= d)
            to[l] = from[l] + from[l - d];
        else
            to[l] = from[l];
        WAIT;
        local int *written = to;
        to = from;
        from = written;
    }
    out[get_global_id(0)] = from[l];
}

kernel void two_halves(global const int *in, global int *out, local int *sums) {
    int l = get_local_id(0), size = get_local_size(0), to = 0;
    sums[l] = l > 0 ? in[get_global_id(0) - 1] : 0;
    WAIT;
    for (int d = 1; d < size; d *= 2) {
        int from = to;
        to = 1 - to;
        sums[to * size + l] = sums[from * size + l];
        if (l >= d)
            sums[to * size + l] += sums[from * size + l - d];
        WAIT;
    }
    out[get_global_id(0)] = sums[to * size + l];
}

kernel void zeros_in_front(global const int *in, global int *out, local int *sums) {
    int at = get_local_id(0);
    sums[at] = 0;
    at += get_local_size(0);
    sums[at] = in[get_global_id(0)];
    for (int d = 1; d < get_local_size(0); d *= 2) {
        WAIT;
        int sum = sums[at] + sums[at - d];
        WAIT;
        sums[at] = sum;
    }
    WAIT;
    out[get_global_id(0)] = sums[at - 1];
}

// Blelloch's two sweeps, then a scan of the groups' totals, which is added to each.
// case: n=1024
// buffer: uint in[n] = random
// buffer: uint out[n]
// buffer: uint totals[32]
// buffer: uint total[1]
// run: two_sweeps[n / 2](in, out, totals) local[16]
// run: two_sweeps[16](totals, totals, total) local[16]
// run: add_totals[n / 2](out, totals) local[16]
#define SPREAD(i) ((i) + ((i) >> 3))
kernel void two_sweeps(global const uint *in, global uint *out, global uint *totals) {
    local uint tree[SPREAD(32)];
    int l = get_local_id(0), i = get_global_id(0), gap = 1;
    tree[SPREAD(2 * l)] = in[2 * i];
    tree[SPREAD(2 * l + 1)] = in[2 * i + 1];
    for (int active = 16; active > 0; active >>= 1) {
        WAIT;
        if (l < active)
            tree[SPREAD(gap * (2 * l + 2) - 1)] += tree[SPREAD(gap * (2 * l + 1) - 1)];
        gap *= 2;
    }
    if (l == 0) {
        totals[get_group_id(0)] = tree[SPREAD(31)];
        tree[SPREAD(31)] = 0;
    }
    for (int active = 1; active < 32; active *= 2) {
        gap >>= 1;
        WAIT;
        if (l < active) {
            int left = SPREAD(gap * (2 * l + 1) - 1), right = SPREAD(gap * (2 * l + 2) - 1);
            uint sum = tree[left];
            tree[left] = tree[right];
            tree[right] += sum;
        }
    }
    WAIT;
    out[2 * i] = tree[SPREAD(2 * l)];
    out[2 * i + 1] = tree[SPREAD(2 * l + 1)];
}

kernel void add_totals(global uint2 *data, global const uint *totals) {
    local uint before[1];
    if (get_local_id(0) < 1)
        before[0] = totals[get_group_id(0)];
    WAIT;
    data[get_global_id(0)] += before[0];
}

// The same sweeps with no padding, so that the addresses are affine in each step.
// case: n=640 size=32
// buffer: int data[n] = uniform(-1000, 1000)
// run: plain_sweeps[n / 2](data, local(8 * size)) local[size]
kernel void plain_sweeps(global int *data, local int *tree) {
    int l = get_local_id(0), size = get_local_size(0);
    data += 2 * size * get_group_id(0);
    tree[l] = data[l];
    tree[l + size] = data[l + size];
    for (int gap = 1; gap <= size; gap *= 2) {
        WAIT;
        int at = (l + 1) * 2 * gap - 1;
        if (at < 2 * size)
            tree[at] += tree[at - gap];
    }
    for (int gap = size / 2; gap > 0; gap /= 2) {
        WAIT;
        int at = (l + 1) * 2 * gap - 1;
        if (at + gap < 2 * size)
            tree[at + gap] += tree[at];
    }
    WAIT;
    data[l] = tree[l];
    data[l + size] = tree[l + size];
}

// A group walks along a row, and carries the sum from one piece to the next.
// case: w=53 h=18
// buffer: uchar in[w * h] = random
// buffer: int out[w * h]
// run: rows_in_pieces[16 * h](in, out, w) local[16]
kernel void rows_in_pieces(global const uchar *in, global int *out, int w) {
    local int sums[16], carried;
    int l = get_local_id(0), row = w * get_group_id(0);
    if (l == 0)
        carried = 0;
    for (int x = l; x - l < w; x += 16) {
        sums[l] = x < w ? in[row + x] : 0;
        WAIT;
        for (int d = 1; d < 16; d += d) {
            int sum = sums[l] + (l < d ? 0 : sums[l - d]);
            WAIT;
            sums[l] = sum;
            WAIT;
        }
        if (x < w)
            out[row + x] = carried + sums[l];
        WAIT;
        if (l == 15)
            carried += sums[15];
    }
}

// case: n=320
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: int out[n]
// run: first_scans_all[n](in, out) local[32]
kernel void first_scans_all(global const int *in, global int *out) {
    local int sums[32];
    sums[get_local_id(0)] = in[get_global_id(0)];
    WAIT;
    if (get_local_id(0) == 0)
        for (int k = 1; k < 32; k++)
            sums[k] += sums[k - 1];
    WAIT;
    out[get_global_id(0)] = sums[get_local_id(0)];
}

// case: n=320
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: uchar heads[n] = 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0
// buffer: int out[n]
// run: segments[n](in, heads, out) local[32]
kernel void segments(global const int *in, global const uchar *heads, global int *out) {
    local int sums[32];
    local bool is_closed[32];
    int l = get_local_id(0), sum = in[get_global_id(0)];
    bool closed = heads[get_global_id(0)];
    for (int d = 1; d < 32; d *= 2) {
        sums[l] = sum;
        is_closed[l] = closed;
        WAIT;
        if (l >= d && !closed) {
            sum += sums[l - d];
            closed = is_closed[l - d];
        }
        WAIT;
    }
    out[get_global_id(0)] = sum;
}
