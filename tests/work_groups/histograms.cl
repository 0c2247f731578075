// level: extended

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

// case: n=5 | n=1000
// buffer: uchar in[n] = random
// buffer: uint bins[256] = 0
// run: direct[n](in, bins)
kernel void direct(global const uchar *in, global uint *bins) {
    atomic_inc(&bins[in[get_global_id(0)]]);
}

// case: n=1999
// buffer: uchar4 in[n] = random
// buffer: int bins[3 * 16] = 0
// run: weighted_channels[288](in, bins, n)
kernel void weighted_channels(global const uchar4 *in, global int *bins, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        uchar4 pixel = in[i];
        atomic_add(bins + pixel.x / 16, pixel.w);
        atomic_add(bins + 16 + pixel.y / 16, pixel.w);
        atomic_add(bins + 32 + pixel.z / 16, pixel.w);
    }
}

// case: n=2500 size=64 | n=100 size=32
// buffer: uchar in[n] = random
// buffer: int bins[256] = 0
// run: merged_by_atomics[320](in, bins, n) local[size]
kernel void merged_by_atomics(global const uchar *in, global int *bins, int n) {
    local int own[256];
    int l = get_local_id(0), size = get_local_size(0);
    for (int bin = l; bin < 256; bin += size)
        own[bin] = 0;
    WAIT;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(own + in[i]);
    WAIT;
    for (int bin = l; bin < 256; bin += size)
        if (own[bin])
            atomic_add(bins + bin, own[bin]);
}

// A clipped histogram for each tile of a picture.
// case: w=48 h=32
// buffer: uchar in[w * h] = random
// buffer: int out[6 * 64]
// run: for_each_tile[w / 2, h / 2](in, out, w, 5) local[8, 8]
kernel void for_each_tile(global const uchar *in, global int *out, int w, int limit) {
    local int bins[64], excess;
    int l = 8 * get_local_id(1) + get_local_id(0);
    bins[l] = 0;
    if (l == 0)
        excess = 0;
    WAIT;
    for (int y = get_local_id(1); y < 16; y += 8)
        for (int x = get_local_id(0); x < 16; x += 8)
            atomic_inc(&bins[in[(16 * get_group_id(1) + y) * w + 16 * get_group_id(0) + x] >> 2]);
    WAIT;
    int count = bins[l];
    if (count > limit)
        atomic_add(&excess, count - limit);
    WAIT;
    out[64 * (get_group_id(1) * get_num_groups(0) + get_group_id(0)) + l] = min(count, limit) + (l < excess);
}

// Each work-item has counters of its own, so there are no atomics.
// case: each=20
// buffer: uchar in[288 * each] = random
// buffer: uint out[288]
// run: private_counters[288](in, out, local(16 * 16), each) local[16]
kernel void private_counters(global const uchar *in, global uint *out, local uchar *counters, int each) {
    int l = get_local_id(0);
    for (int bin = 0; bin < 16; bin++)
        counters[16 * l + bin] = 0;
    for (int k = 0; k < each; k++)
        counters[16 * l + in[k * get_global_size(0) + get_global_id(0)] / 16]++;
    WAIT;
    uint sum = 0;
    for (int item = 0; item < 16; item++)
        sum += counters[16 * item + l];
    out[get_global_id(0)] = sum;
}

// Votes for lines, in fixed point.
// case: w=20 h=15
// buffer: uchar edges[w * h] = uniform(0, 5)
// buffer: int2 normals[] = 16, 0, 15, 6, 11, 11, 6, 15, 0, 16
// buffer: int votes[5 * 32] = 0
// run: hough[w, h](edges, normals, votes)
kernel void hough(global const uchar *edges, constant int2 *normals, global int *votes) {
    int x = get_global_id(0), y = get_global_id(1);
    if (edges[y * get_global_size(0) + x] == 0)
        for (int angle = 0; angle < 5; angle++)
            atomic_inc(&votes[32 * angle + (x * normals[angle].x + y * normals[angle].y) / 16]);
}

// case: n=300
// buffer: uchar in[n] = uniform(0, 8)
// buffer: int ends[8] = 0
// buffer: uchar sorted[n]
// run: count_smaller[n](in, ends); place[n](in, ends, sorted)
kernel void count_smaller(global const uchar *in, global int *starts) {
    for (int bin = in[get_global_id(0)] + 1; bin < 8; bin++)
        atomic_inc(&starts[bin]);
}

kernel void place(global const uchar *in, global int *next, global uchar *sorted) {
    uchar key = in[get_global_id(0)];
    sorted[atomic_inc(&next[key])] = key;
}
