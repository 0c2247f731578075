// Each 32-bit atomic, in global and in local memory. Nothing that is compared depends on the order.
// level: extended

#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

#define FOLD(prefix, cells, value)                                   \
    prefix##add(cells + 0, value);                                   \
    prefix##sub(cells + 1, value);                                   \
    prefix##inc(cells + 2);                                          \
    prefix##dec(cells + 3);                                          \
    prefix##min(cells + 4, value);                                   \
    prefix##max(cells + 5, value);                                   \
    prefix##and(cells + 6, ~(1 << (value & 15)) | value >> 1);       \
    prefix##or(cells + 7, 0x10001 << (value & 7));                   \
    prefix##xor(cells + 8, value);                                   \
    prefix##xchg(cells + 9, 77);                                     \
    prefix##cmpxchg(cells + 10, 5, 6);                               \
    prefix##cmpxchg(cells + 11, 4, value)

// case: n=1 | n=300
// buffer: int in[n] = random
// buffer: int cells[12] = 5, 5, 5, 5, 5, 5, -1, 0, 5, 5, 5, 5
// buffer: uint unsigned_cells[12] = 5, 5, 5, 5, 0xfffffff0, 5, 0xffffffff, 0, 5, 5, 5, 5
// run: global_unused[n](in, cells, unsigned_cells)
kernel void global_unused(global const int *in, volatile global int *cells, volatile global uint *unsigned_cells) {
    int value = in[get_global_id(0)];
    FOLD(atomic_, cells, value);
    FOLD(atom_, unsigned_cells, (uint)value);
}

// case: n=16 | n=320
// buffer: int in[n] = random
// buffer: int2 out[12 * n / 16]
// run: local_unused[n](in, out) local[16]
kernel void local_unused(global const int *in, global int2 *out) {
    local int cells[12];
    local uint unsigned_cells[12];
    int l = get_local_id(0), value = in[get_global_id(0)];
    if (l < 12)
        cells[l] = unsigned_cells[l] = l == 4 || l == 6 ? -1 : 5;
    WAIT;
    FOLD(atom_, cells, value);
    FOLD(atomic_, unsigned_cells, (uint)value);
    WAIT;
    if (l < 12)
        out[12 * get_group_id(0) + l] = (int2)(cells[l], unsigned_cells[l]);
}

// One work-item has the cell to itself, so each result is what its last operation left.
#define CHAIN(cell, value, old)                   \
    old[0] = atomic_add(cell, value);             \
    old[1] = atomic_xor(cell, 0x5555);            \
    old[2] = atomic_inc(cell);                    \
    old[3] = atomic_min(cell, value);             \
    old[4] = atomic_sub(cell, 1000);              \
    old[5] = atomic_or(cell, value >> 8);         \
    old[6] = atomic_max(cell, value / 2);         \
    old[7] = atomic_dec(cell);                    \
    old[8] = atomic_and(cell, ~0xf0);             \
    old[9] = atomic_cmpxchg(cell, old[8], value); \
    old[10] = atomic_xchg(cell, old[0])

// case: n=1 | n=300
// buffer: int in[n] = uniform(-100000, 100000)
// buffer: int cells[n] = uniform(-100000, 100000)
// buffer: int out[11 * n]
// run: global_used[n](in, cells, out)
kernel void global_used(global const int *in, global int *cells, global int *out) {
    int i = get_global_id(0), value = in[i];
    global int *old = out + 11 * i;
    CHAIN(cells + i, value, old);
}

// case: n=320
// buffer: uint in[n] = random
// buffer: uint out[12 * n]
// run: local_used[n](in, out, local(64)) local[16]
kernel void local_used(global const uint *in, global uint *out, local uint *cells) {
    uint l = get_local_id(0), i = get_global_id(0), value = in[i], old[12];
    cells[l] = i * 0x01010101u;
    WAIT;
    CHAIN(&cells[15 - l], value, old);
    WAIT;
    old[11] = cells[l];
    for (int k = 0; k < 12; k++)
        out[12 * i + k] = old[k];
}

// Whatever the order, the steps from each old value to the new one add up to the whole way.
// case: n=300
// buffer: int in[n] = uniform(-100000, 100000)
// buffer: int cells[4] = 0
// buffer: int ways[4] = 0
// run: contended[n](in, cells, ways)
// write: cells[1] offset[3] = 0
kernel void contended(global const int *in, global int *cells, global int *ways) {
    int value = in[get_global_id(0)], old = atomic_max(&cells[0], value);
    atomic_add(&ways[0], max(old, value) - old);
    old = atomic_min(&cells[1], value);
    atomic_add(&ways[1], min(old, value) - old);
    old = atomic_xor(&cells[2], value);
    atomic_add(&ways[2], (old ^ value) - old);
    // All but the last value come back, and the last would differ from run to run.
    atomic_add(&ways[3], atomic_xchg(&cells[3], value | 1) & 1);
}

// Exactly one work-item is the first at each key.
// case: n=300
// buffer: uchar keys[n] = uniform(0, 200)
// buffer: uint bits[7] = 0
// buffer: int owners[200] = -1
// buffer: int distinct[2] = 0
// run: first_to_arrive[n](keys, bits, owners, distinct)
kernel void first_to_arrive(global const uchar *keys, global uint *bits, global int *owners, global int *distinct) {
    uint key = keys[get_global_id(0)], bit = 1u << key % 32;
    if (!(atomic_or(&bits[key / 32], bit) & bit))
        atomic_inc(&distinct[0]);
    if (atomic_cmpxchg(&owners[key], -1, 2 * key) == -1)
        atomic_inc(&distinct[1]);
}

// case: n=300
// buffer: float in[n] = random
// buffer: float cells[n] = random
// buffer: float out[n]
// run: exchange_floats[n](in, cells, out)
kernel void exchange_floats(global const float *in, global float *cells, global float *out) {
    int i = get_global_id(0);
    out[i] = atomic_xchg(&cells[get_global_size(0) - 1 - i], in[i]);
}

// case: n=320
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: {int, uint, int} summary[1] = 1000, 0, -1000
// run: fields[n](in, summary) local[32]
typedef struct { int least; uint positive; int most; } Summary;
kernel void fields(global const int *in, global Summary *all) {
    local Summary group;
    int value = in[get_global_id(0)];
    if (get_local_id(0) == 0)
        group = (Summary){INT_MAX, 0, INT_MIN};
    WAIT;
    atomic_min(&group.least, value);
    atomic_max(&group.most, value);
    if (value > 0)
        atomic_inc(&group.positive);
    WAIT;
    if (get_local_id(0) == 0) {
        atomic_min(&all->least, group.least);
        atomic_max(&all->most, group.most);
        atomic_add(&all->positive, group.positive);
    }
}

// case: n=300
// buffer: int cells[n] = uniform(-1000, 1000)
// buffer: int out[n]
// run: among_plain_accesses[n](cells, out)
kernel void among_plain_accesses(global int *cells, global int *out) {
    int i = get_global_id(0);
    cells[i] *= 2;
    atomic_add(&cells[i], i);
    out[i] = cells[i];
    cells[i] ^= 1;
    atomic_dec(&cells[i]);
}

// case: n=300
// buffer: int cells[8] = 0
// run: passed_twice[n](cells, cells)
kernel void passed_twice(global int *a, global int *b) {
    atomic_add(&a[get_global_id(0) % 8], 3);
    atomic_sub(&b[get_global_id(0) % 5], 1);
}
