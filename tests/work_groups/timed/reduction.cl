// A sum in three launches, each of which leaves one element of 512.
// level: extended

kernel void sum(global const float *in, global float *out, local float *sums, uint n) {
    uint l = get_local_id(0), size = get_local_size(0), i = 2 * size * get_group_id(0) + l;
    sums[l] = (i < n ? in[i] : 0) + (i + size < n ? in[i + size] : 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = size / 2; s > 0; s >>= 1) {
        if (l < s)
            sums[l] += sums[l + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        out[get_group_id(0)] = sums[0];
}

// case: n=1536 a=3 b=1
// bench: n=1048576 a=2048 b=4 | n=10485760 a=20480 b=40
// buffer: float in[n] = 3, -1, 4, 1.5, -5, -9, 2, 6, -5, 3, 1
// buffer: float first[a]
// buffer: float second[b]
// buffer: float total[1]
// run: sum[256 * a](in, first, local(1024), n) local[256]
// run: sum[256 * b](first, second, local(1024), a) local[256]
// run: sum[256](second, total, local(1024), b) local[256]
