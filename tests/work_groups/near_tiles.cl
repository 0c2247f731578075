// Kernels that look like a tile which only caches a buffer, but in which a plain load would give something else.
// level: extended

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)
#define KERNEL(name) kernel void name(global uint *in, global uint *out, int turns)
#define START           \
    local uint tile[40]; \
    uint sum = 0;       \
    int l = get_local_id(0), i = get_global_id(0)

// case: n=288
// buffer: uint in[n + 64] = random
// buffer: uint a[n]
// buffer: uint b[n]
// buffer: uint c[n]
// buffer: uint d[n]
// buffer: uint e[n]
// buffer: uint f[n]
// run: replaced_by_data[n](in, a, 5) local[16]; refilled_now_and_then[n](in, b, 5) local[16]
// run: refilled_by_data[n](in, c, 5) local[16]; partly_refilled[n](in, d, 5) local[16]
// run: read_after_the_loop[n](in, e, 5) local[16]; read_before_the_refill[n](in, f, 5) local[16]
KERNEL(replaced_by_data) {
    START;
    tile[l] = in[i];
    WAIT;
    if (in[i + 1] & 1)
        tile[15 - l] = in[i + 7];
    WAIT;
    out[i] = tile[(l + 3) & 15];
}

KERNEL(refilled_now_and_then) {
    START;
    for (int t = 0; t < turns; t++) {
        if (t % 2 == 0)
            tile[l] = in[i + t];
        WAIT;
        sum = 3 * sum + tile[15 - l];
        WAIT;
    }
    out[i] = sum;
}

KERNEL(refilled_by_data) {
    START;
    tile[l] = l;
    for (int t = 0; t < turns; t++) {
        if (in[i + t] & 1)
            tile[l] = in[i + t];
        WAIT;
        sum = 3 * sum + tile[15 - l];
        WAIT;
    }
    out[i] = sum;
}

KERNEL(partly_refilled) {
    START;
    for (int t = 0; t < turns; t++) {
        if (l < 16 - 3 * t)
            tile[l] = in[i + t];
        WAIT;
        sum = 3 * sum + tile[15 - l];
        WAIT;
    }
    out[i] = sum;
}

KERNEL(read_after_the_loop) {
    START;
    tile[l] = i;
    for (int t = 0; t < get_group_id(0) % turns; t++) {
        WAIT;
        tile[l] = in[i + t];
    }
    WAIT;
    out[i] = tile[15 - l];
}

KERNEL(read_before_the_refill) {
    START;
    tile[l] = in[i + 20];
    for (int t = 0; t < turns; t++) {
        WAIT;
        sum = 3 * sum + tile[15 - l];
        WAIT;
        tile[l] = in[i + t];
    }
    out[i] = sum;
}

// case: n=288
// buffer: uint in[n + 64] = random
// buffer: uint a[n]
// buffer: uint b[n]
// buffer: uint c[n]
// buffer: uint d[n]
// buffer: uint e[n]
// buffer: uint f[n]
// run: fill_carries_a_value[n](in, a, 5) local[16]; fill_stops_on_data[n](in, b, 5) local[16]
// run: fill_stays_in_place[n](in, c, 5) local[16]; holds_a_running_sum[n](in, d, 5) local[16]
// run: sides_differ[n](in, e, 5) local[16]; narrowed[n](in, f, 5) local[16]
KERNEL(fill_carries_a_value) {
    START;
    for (int k = l; k < 40; k += 16)
        tile[k] = sum = 3 * sum + in[i - l + k];
    WAIT;
    out[i] = tile[l + 9] + 5 * tile[l + 24];
}

KERNEL(fill_stops_on_data) {
    START;
    tile[l] = tile[l + 16] = l;
    for (int k = l; k < 32; k += 16) {
        if (in[i + k] & 1)
            break;
        tile[k] = in[i - l + k];
    }
    WAIT;
    out[i] = tile[l + 9];
}

KERNEL(fill_stays_in_place) {
    START;
    for (int k = 0; k <= l % 3; k++)
        tile[l] = in[i + k];
    WAIT;
    out[i] = tile[15 - l];
}

KERNEL(holds_a_running_sum) {
    START;
    for (int t = 0; t < turns; t++) {
        tile[l] = sum + in[i + t];
        WAIT;
        sum ^= tile[15 - l] >> 1;
        WAIT;
    }
    out[i] = sum;
}

KERNEL(sides_differ) {
    START;
    for (int k = l; k < 36; k += 16)
        tile[k] = k < 16 ? in[i + k] : in[max(i - k, 0)] + l;
    WAIT;
    out[i] = tile[l + 7] + 3 * tile[2 * l + 5];
}

KERNEL(narrowed) {
    local char tile[17];
    int l = get_local_id(0), i = get_global_id(0);
    tile[l + 1] = in[i];
    if (l == 0)
        tile[0] = -300;
    WAIT;
    out[i] = tile[l] * tile[l + 1];
}

// case: n=288
// buffer: uint a[n] = random
// buffer: uint b[n] = random
// buffer: uint c[n] = random
// buffer: uint d[n] = random
// buffer: uint e[n] = random
// buffer: uint out[n]
// run: source_changes_first[n](a, out, 3) local[16]; source_changes_first[n](b, b, 3) local[16]
// run: source_changes_each_turn[n](c, d, 3) local[16]; source_changes_each_turn[n](e, e, 3) local[16]
KERNEL(source_changes_first) {
    START;
    out[i] = i;
    tile[l] = in[i];
    in[i] += 7;
    tile[l + 16] = in[i];
    WAIT;
    out[i] = tile[l + 9];
}

KERNEL(source_changes_each_turn) {
    START;
    for (int t = 0; t < turns; t++) {
        tile[l] = in[i];
        WAIT;
        out[i] += 3 * tile[15 - l];
        WAIT;
    }
}

// case: n=288
// buffer: uint in[n + 64] = random
// buffer: uint a[n]
// buffer: uint b[n]
// buffer: uint c[n]
// run: sums_trade_places[n](in, a, 3) local[16]; blocks_overlap[n](in, b, 3) local[16]
// run: holds_an_atomic_s_result[n](in, c, 3) local[16]
KERNEL(sums_trade_places) {
    START;
    uint other = 1;
    for (int t = 0; t < 3; t++) {
        tile[l] = in[16 * t + l];
        WAIT;
        for (int k = 0; k < 16; k++)
            sum = 3 * sum + tile[k] * i, other += sum;
        WAIT;
        uint old = sum;
        sum = other, other = old;
    }
    out[i] = sum - other;
}

KERNEL(blocks_overlap) {
    START;
    for (int t = 0; t < turns; t++) {
        tile[l] = in[15 * t + l];
        WAIT;
        for (int k = 0; k < 16; k++)
            sum = 3 * sum + tile[k] * i + t;
        WAIT;
    }
    out[i] = sum;
}

KERNEL(holds_an_atomic_s_result) {
    START;
    tile[l] = atomic_add(&in[i], 5);
    WAIT;
    out[i] = tile[15 - l];
}
