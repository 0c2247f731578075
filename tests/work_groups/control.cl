// Barriers in functions, branches and loops that a whole group takes together.
// level: extended

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

int from_neighbour(local int *shared, int value, int distance) {
    shared[get_local_id(0)] = value;
    WAIT;
    int taken = shared[(get_local_id(0) + distance) % get_local_size(0)];
    WAIT;
    return taken;
}

int group_sum(local int *shared, int value) {
    for (int d = 1; d < get_local_size(0); d *= 2)
        value += from_neighbour(shared, value, d);
    return value;
}

// case: n=16 | n=320
// buffer: int data[n] = uniform(-1000, 1000)
// run: in_functions[n](data) local[16]
kernel void in_functions(global int *data) {
    local int shared[16];
    int value = data[get_global_id(0)], mean = group_sum(shared, value) / 16;
    data[get_global_id(0)] = group_sum(shared, abs(value - mean)) + from_neighbour(shared, value, 3);
}

// case: n=320 mode=0 | n=320 mode=1 | n=320 mode=2
// buffer: int data[n] = uniform(-1000, 1000)
// run: by_argument[n](data, mode) local[16]
kernel void by_argument(global int *data, int mode) {
    local int shared[16];
    int value = data[get_global_id(0)];
    switch (mode) {
    case 1:
        value -= from_neighbour(shared, value, 1);
    case 2:
        value += from_neighbour(shared, value, 2);
    }
    data[get_global_id(0)] = value + 1;
}

// case: n=320
// buffer: int data[n] = uniform(-1000, 1000)
// buffer: uchar choices[n / 16] = uniform(0, 3)
// run: by_group[n](data, choices) local[16]
kernel void by_group(global int *data, global const uchar *choices) {
    local int shared[16];
    int value = data[get_global_id(0)];
    if (get_group_id(0) % 3 == 0)
        value += from_neighbour(shared, value, 1);
    else if (choices[get_group_id(0)])
        value -= from_neighbour(shared, 2 * value, 5);
    data[get_global_id(0)] = from_neighbour(shared, value, 2);
}

// case: n=272 range=320
// buffer: int data[n] = uniform(-1000, 1000)
// buffer: uchar is_wanted[range / 16] = 1, 1, 0
// run: whole_groups_return[range](data, is_wanted, n) local[16]
kernel void whole_groups_return(global int *data, global const uchar *is_wanted, int n) {
    local int shared[16];
    if (get_group_id(0) * get_local_size(0) >= n || !is_wanted[get_group_id(0)])
        return;
    int sum = group_sum(shared, data[get_global_id(0)]);
    if (sum < 0)
        return;
    data[get_global_id(0)] = from_neighbour(shared, data[get_global_id(0)], 7) + sum;
}

// The guard names the global id, and yet this launch gives it one value in each group.
// case: n=288 range=320 | n=320 range=320
// buffer: int data[n] = uniform(-1000, 1000)
// run: guarded_by_the_range[range](data, n) local[16]
kernel void guarded_by_the_range(global int *data, int n) {
    local int shared[16];
    int i = get_global_id(0);
    if (i < n)
        data[i] = from_neighbour(shared, data[i], 1);
}

// case: n=1280
// buffer: int data[n] = uniform(-1000, 1000)
// run: grid_stride_with_barriers[320](data, n) local[16]
kernel void grid_stride_with_barriers(global int *data, int n) {
    local int shared[16];
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        data[i] -= from_neighbour(shared, data[i], 1);
}

// case: rows=47
// buffer: int in[16 * rows] = uniform(-1000, 1000)
// buffer: int sums[rows]
// run: several_rows_each[320](in, sums, rows) local[16]
kernel void several_rows_each(global const int *in, global int *sums, int rows) {
    local int shared[16];
    for (int row = get_group_id(0); row < rows; row += get_num_groups(0)) {
        int sum = group_sum(shared, in[16 * row + get_local_id(0)]);
        if (get_local_id(0) == 0)
            sums[row] = sum;
    }
}

// case: n=320
// buffer: uint data[n] = random
// buffer: uchar counts[n / 16] = uniform(0, 5)
// run: nested[n](data, counts) local[16]
kernel void nested(global uint *data, global const uchar *counts) {
    local int shared[16];
    uint value = data[get_global_id(0)];
    for (int outer = 0; outer < counts[get_group_id(0)]; outer++) {
        if (outer == 1)
            continue;
        for (int inner = 0; inner <= outer; inner++)
            value = 3 * value + from_neighbour(shared, value, inner + 1);
        value ^= outer;
    }
    data[get_global_id(0)] = value;
}

// case: n=16 | n=320
// buffer: uchar walls[n] = uniform(0, 6)
// buffer: int labels[n]
// buffer: int rounds[n / 16]
// run: until_nothing_changes[n](walls, labels, rounds) local[16]
kernel void until_nothing_changes(global const uchar *open, global int *labels, global int *rounds) {
    local int shared[16], changed;
    int l = get_local_id(0), i = get_global_id(0), count = 0;
    shared[l] = i;
    do {
        WAIT;
        int label = l > 0 && open[i] ? shared[l - 1] : shared[l];
        if (l == 0)
            changed = 0;
        WAIT;
        if (label != shared[l]) {
            shared[l] = label;
            changed = 1;
        }
        count++;
        WAIT;
    } while (changed);
    labels[i] = shared[l];
    if (l == 0)
        rounds[get_group_id(0)] = count;
}

// case: n=320
// buffer: int data[n] = uniform(0, 1000)
// run: until_the_sum_is_small[n](data, 900) local[8]
kernel void until_the_sum_is_small(global int *data, int limit) {
    local int shared[8];
    int value = data[get_global_id(0)];
    while (true) {
        shared[get_local_id(0)] = value;
        WAIT;
        int sum = 0;
        for (int k = 0; k < 8; k++)
            sum += shared[k];
        WAIT;
        if (sum < limit)
            break;
        value = value * 3 / 4;
    }
    data[get_global_id(0)] = value;
}

// Each round narrows the search to one work-item's piece.
// case: keys=36
// buffer: int sorted[512] = index
// buffer: int wanted[keys] = uniform(0, 512)
// buffer: int found[keys]
// run: search[8 * keys](sorted, wanted, found, 512) local[8]
kernel void search(global const int *sorted, global const int *wanted, global int *found, int n) {
    local int low, length;
    int l = get_local_id(0), key = wanted[get_group_id(0)];
    if (l == 0)
        low = 0, length = n;
    WAIT;
    while (length > 1) {
        int piece = length / 8, first = low + l * piece;
        WAIT;
        if (sorted[first] <= key && key <= sorted[first + piece - 1])
            low = first, length = piece;
        WAIT;
    }
    if (l == 0)
        found[get_group_id(0)] = low;
}

// What a work-item computed in a loop, or loaded from memory that is overwritten, must still be there later.
// case: n=320
// buffer: int data[n] = uniform(1, 60)
// buffer: int4 out[n]
// run: long_lived[n](data, out) local[16]
kernel void long_lived(global int *data, global int4 *out) {
    local int shared[16];
    int i = get_global_id(0), first = data[i], steps = 0, digits[4] = {0};
    for (int x = first; x > 1; x = x & 1 ? x - 1 : x / 2)
        digits[steps++ & 3] += x;
    data[i] = from_neighbour(shared, steps, 1);
    int pick = from_neighbour(shared, first, 2) & 3;
    out[i] = (int4)(first, steps, digits[pick], data[i]);
}
