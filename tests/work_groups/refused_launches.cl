// Races, stray stores, and barriers that only some of a group's work-items reach. All depend on the launch.
// level: extended

// case: n=10 | n=300
// buffer: int places[n] = index
// buffer: int out[n - 1]
// run: scatter[n](places, out)
// fails: past the end
kernel void scatter(global const int *places, global int *out) {
    out[places[get_global_id(0)]] = get_global_id(0);
}

// case: n=10 | n=300
// buffer: uchar in[n] = 1, 2, 16
// buffer: int bins[16] = 0
// run: histogram[n](in, bins)
// fails: past the end
kernel void histogram(global const uchar *in, global int *bins) {
    atomic_inc(&bins[in[get_global_id(0)]]);
}

// case: n=20 | n=300
// buffer: uchar in[n] = uniform(0, 16)
// buffer: int bins[16] = 0
// run: histogram_without_atomics[n](in, bins)
// fails: race
kernel void histogram_without_atomics(global const uchar *in, global int *bins) {
    bins[in[get_global_id(0)]]++;
}

// case: n=320
// buffer: int data[n] = random
// run: guard_cuts_a_group[n](data, 300) local[16]
// fails: only some
kernel void guard_cuts_a_group(global int *data, int n) {
    local int tile[16];
    if (get_global_id(0) >= n)
        return;
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[0];
}

// case: n=16 | n=320
// buffer: int out[n]
// run: in_a_branch[n](out) local[16]
// fails: only some
kernel void in_a_branch(global int *out) {
    local int tile[16];
    tile[get_local_id(0)] = 1;
    if (get_local_id(0) < 8)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[0];
}

// case: n=16 | n=320
// buffer: int out[n]
// run: after_a_return[n](out) local[16]
// fails: only some
kernel void after_a_return(global int *out) {
    local int tile[16];
    if (get_local_id(0) % 2)
        return;
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[0];
}

// case: n=16 | n=320
// buffer: int out[n]
// run: in_an_uneven_loop[n](out) local[16]
// fails: only some
kernel void in_an_uneven_loop(global int *out) {
    local int tile[16];
    tile[get_local_id(0)] = 1;
    for (int k = 0; k < get_local_id(0); k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] += tile[k];
    }
}
