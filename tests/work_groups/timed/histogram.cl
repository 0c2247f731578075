// Each group counts its share of a picture in local memory, and adds that to the total.
// level: extended

kernel void clear(global uint *bins) {
    bins[get_global_id(0)] = 0;
}

kernel void histogram(global const uchar *in, global uint *bins, int n) {
    local uint own[256];
    own[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&own[in[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[get_local_id(0)], own[get_local_id(0)]);
}

// case: w=61 h=37 groups=2
// bench: w=1280 h=720 groups=60 | w=3200 h=2880 groups=600
// buffer: uchar in[w * h] = random
// buffer: uint bins[256] = 0
// run: clear[256](bins)
// run: histogram[256 * groups](in, bins, w * h) local[256]
