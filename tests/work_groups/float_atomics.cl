// The loops by which kernels add floats atomically. The terms are short, so no order rounds.
// level: extended

void add_by_union(volatile global float *cell, float term) {
    union { uint bits; float value; } seen, next;
    do {
        seen.value = *cell;
        next.value = seen.value + term;
    } while (atomic_cmpxchg((volatile global uint *)cell, seen.bits, next.bits) != seen.bits);
}

float add_by_retrying(volatile global float *cell, float term) {
    int expected, found = as_int(*cell);
    do {
        expected = found;
        found = atomic_cmpxchg((volatile global int *)cell, expected, as_int(as_float(expected) + term));
    } while (found != expected);
    return as_float(found);
}

void add_by_exchanging(volatile global float *cell, float term) {
    while ((term = atomic_xchg(cell, atomic_xchg(cell, 0.0f) + term)) != 0.0f)
        ;
}

void add_locally(volatile local float *cell, float term) {
    for (;;) {
        float seen = *cell;
        if (atomic_cmpxchg((volatile local uint *)cell, as_uint(seen), as_uint(seen + term)) == as_uint(seen))
            break;
    }
}

// case: n=11 | n=300
// buffer: float in[n] = 3, 1, 4, 1.5, 5, 9, 2.25, 6, 5, 3.5, 5
// buffer: uchar keys[n] = uniform(0, 7)
// buffer: float total[1] = 0.5
// buffer: float retried[7] = 1
// buffer: float exchanged[7] = 1
// run: one_sum[n](in, total)
// run: sums_by_retrying[n](in, keys, retried)
// run: sums_by_exchanging[n](in, keys, exchanged)
kernel void one_sum(global const float *in, global float *total) {
    add_by_union(total, in[get_global_id(0)]);
}

kernel void sums_by_retrying(global const float *in, global const uchar *keys, global float *sums) {
    add_by_retrying(&sums[keys[get_global_id(0)]], in[get_global_id(0)]);
}

kernel void sums_by_exchanging(global const float *in, global const uchar *keys, global float *sums) {
    add_by_exchanging(&sums[keys[get_global_id(0)]], in[get_global_id(0)]);
}

// case: n=320
// buffer: float in[n] = 3, -1, 4, 1.5, -5, 9, 2.25, 6, -5, 3.5, 5
// buffer: float total[1] = 0
// run: groups_first[n](in, total) local[32]
kernel void groups_first(global const float *in, global float *total) {
    local float sum;
    if (get_local_id(0) == 0)
        sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    add_locally(&sum, in[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        add_by_union(total, sum);
}

// case: n=300
// buffer: float counter[1] = 0
// buffer: uchar taken[n] = 0
// run: old_sums[n](counter, taken)
kernel void old_sums(global float *counter, global uchar *taken) {
    taken[(int)add_by_retrying(counter, 1)] = 1;
}

// case: n=300
// buffer: float in[n] = uniform(-100, 100)
// buffer: float most[1] = -1000
// run: largest[n](in, most)
kernel void largest(global const float *in, volatile global float *most) {
    float value = in[get_global_id(0)], seen = *most;
    while (value > seen)
        seen = as_float(atomic_cmpxchg((volatile global int *)most, as_int(seen), as_int(value)));
}

// case: n=300
// buffer: uint in[n] = random
// buffer: uint product[1] = 1
// run: multiply[n](in, product)
kernel void multiply(global const uint *in, volatile global uint *product) {
    uint seen;
    do
        seen = *product;
    while (atomic_cmpxchg(product, seen, seen * (in[get_global_id(0)] | 1)) != seen);
}
