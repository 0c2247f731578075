// Kernels that look like a reduction whose steps can be fused, but use more of it than its one result.
// level: extended

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)
#define KERNEL(name) kernel void name(global const uint *in, global uint *out)
#define START(T)                                   \
    local T s[64];                                 \
    int l = get_local_id(0), i = get_global_id(0); \
    s[l] = in[i];                                  \
    WAIT
#define HALVE(step) for (int d = 16; d > 0; d /= 2) { if (l < d) { step; } WAIT; }
#define FOLD s[l] = 3 * s[l] + s[l + d]

// case: n=288
// buffer: uint in[n] = random
// buffer: uint a[n]
// buffer: uint b[n]
// buffer: uint c[n]
// buffer: uint d[n]
// buffer: uint e[n]
// buffer: uint f[n]
// run: other_cells[n](in, a) local[32]; picked_cell[n](in, b) local[32]; terms_are_kept[n](in, c) local[32]
// run: read_before[n](in, d) local[32]; read_between[n](in, e) local[32]; result_steers_a_loop[n](in, f) local[32]
KERNEL(other_cells) {
    START(uint);
    HALVE(FOLD);
    out[i] = s[0] ^ 5 * s[3] ^ 7 * s[12] ^ 9 * s[31];
}

KERNEL(picked_cell) {
    START(uint);
    HALVE(FOLD);
    out[i] = s[in[get_group_id(0)] & 3];
}

KERNEL(terms_are_kept) {
    START(uint);
    uint seen = 0;
    HALVE(seen += s[l + d]; FOLD);
    out[i] = seen + s[0];
}

KERNEL(read_before) {
    START(uint);
    uint before = s[31 - l] + s[1];
    WAIT;
    HALVE(FOLD);
    out[i] = before + s[0];
}

KERNEL(read_between) {
    START(uint);
    uint between = 0;
    for (int d = 16; d > 0; d /= 2) {
        if (l < d)
            FOLD;
        WAIT;
        if (d == 4)
            between = s[1];
        WAIT;
    }
    out[i] = between + s[0];
}

KERNEL(result_steers_a_loop) {
    START(uint);
    HALVE(FOLD);
    uint sum = 0;
    for (uint k = 0; k < (s[1] & 7); k++)
        sum += s[2] + k;
    for (uint k = s[3] & 7; k < 9; k++)
        out[i] += s[0] + sum;
}

// case: n=288
// buffer: uint in[n] = random
// buffer: uint a[n]
// buffer: uint b[n]
// buffer: uint c[n]
// buffer: uint d[n]
// buffer: uint e[n]
// buffer: uint f[n]
// run: steps_use_ids[n](in, a) local[32]; steps_on_data[n](in, b) local[32]; towards_the_last[n](in, c) local[32]
// run: signed_bytes[n](in, d) local[32]; two_halves[n](in, e) local[32]; interleaved[n](in, f) local[32]
// case: n=256
// buffer: uint in[n + 64] = random
// buffer: uint out[n + 64]
// run: steps_use_ids[n + 32](in, out) offset[5] local[32]
// case: n=288
// buffer: uint data[n] = random
// run: steps_use_ids[n](data, data) local[32]
KERNEL(steps_use_ids) {
    START(uint);
    HALVE(s[l] = s[l] * (l + 2) + s[l + d] * in[i] + i / 3);
    out[i] = s[0];
}

KERNEL(steps_on_data) {
    START(uint);
    HALVE(if (s[l + d] & 1 && i + d < 270) FOLD);
    out[i] = s[0];
}

KERNEL(towards_the_last) {
    START(uint);
    for (int d = 1; d < 32; d *= 2) {
        if ((l + 1) % (2 * d) == 0)
            s[l] = 3 * s[l] + s[l - d];
        WAIT;
    }
    out[i] = s[31] + s[15];
}

KERNEL(signed_bytes) {
    START(char);
    HALVE(s[l] = s[l] / 2 + 3 * s[l + d]);
    out[i] = s[0];
}

KERNEL(two_halves) {
    START(uint);
    s[l + 32] = ~in[i] >> 3;
    WAIT;
    HALVE(FOLD; s[l + 32] = max(s[l + 32], s[l + 32 + d]) + s[l]);
    out[i] = s[0] ^ s[32];
}

KERNEL(interleaved) {
    local uint s[64];
    int l = get_local_id(0), i = get_global_id(0);
    s[2 * l] = in[i], s[2 * l + 1] = i;
    WAIT;
    HALVE(s[2 * l] += s[2 * (l + d) + 1]; s[2 * l + 1] ^= s[2 * (l + d)] + s[2 * l]);
    out[i] = s[0] + 3 * s[1];
}

// case: n=288
// buffer: uint in[n] = random
// buffer: uint a[n]
// buffer: uint b[n]
// buffer: uint c[n]
// buffer: uint d[n]
// buffer: uint e[n]
// buffer: uint f[n]
// run: in_some_groups[n](in, a) local[32]; a_cell_past_the_group[n](in, b) local[32]; twice[n](in, c) local[32]
// run: weights_in_another_array[n](in, d) local[32]; shifts[n](in, e) local[32]; result_as_bytes[n](in, f) local[32]
KERNEL(in_some_groups) {
    START(uint);
    if (get_group_id(0) % 3)
        HALVE(FOLD);
    out[i] = s[0];
}

KERNEL(a_cell_past_the_group) {
    START(uint);
    s[63 - l] = l * in[i];
    WAIT;
    for (int d = 32; d > 0; d /= 2) {
        if (l < d)
            FOLD;
        WAIT;
    }
    out[i] = s[0] + s[40];
}

KERNEL(twice) {
    START(uint);
    HALVE(FOLD);
    uint first = s[0];
    WAIT;
    s[l] ^= first >> l;
    WAIT;
    HALVE(FOLD);
    out[i] = s[0] + first;
}

KERNEL(weights_in_another_array) {
    local uint weights[32];
    START(uint);
    weights[in[get_group_id(0)] & 31 ^ l] = i;
    WAIT;
    HALVE(s[l] += s[l + d] * weights[l + 1]);
    out[i] = s[0];
}

KERNEL(shifts) {
    START(uint);
    for (int step = 0; step < 7; step++) {
        uint next = l < 31 ? s[l + 1] : step;
        WAIT;
        s[l] = 3 * s[l] + next;
        WAIT;
    }
    out[i] = s[0] + s[28];
}

KERNEL(result_as_bytes) {
    START(uint);
    HALVE(FOLD);
    out[i] = ((local uchar *)s)[1] + ((local ushort *)s)[3];
}
