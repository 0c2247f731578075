// An exclusive scan: Blelloch's sweeps in blocks of 512, and two levels of totals.
// level: extended

kernel void scan(global const uint *in, global uint *out, global uint *totals, int n) {
    local uint tree[512];
    int l = get_local_id(0), i = 512 * get_group_id(0) + l, gap = 1;
    tree[l] = i < n ? in[i] : 0;
    tree[l + 256] = i + 256 < n ? in[i + 256] : 0;
    for (int active = 256; active > 0; active >>= 1, gap <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < active)
            tree[gap * (2 * l + 2) - 1] += tree[gap * (2 * l + 1) - 1];
    }
    if (l == 0) {
        totals[get_group_id(0)] = tree[511];
        tree[511] = 0;
    }
    for (int active = 1; active < 512; active <<= 1) {
        gap >>= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < active) {
            int left = gap * (2 * l + 1) - 1, right = left + gap;
            uint sum = tree[left];
            tree[left] = tree[right];
            tree[right] += sum;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        out[i] = tree[l];
    if (i + 256 < n)
        out[i + 256] = tree[l + 256];
}

kernel void add_totals(global uint *data, global const uint *totals) {
    data[get_global_id(0)] += totals[get_global_id(0) / 512];
}

// case: n=1536 a=3 b=1
// bench: n=1048576 a=2048 b=4 | n=10485760 a=20480 b=40
// buffer: uint in[n] = uniform(0, 256)
// buffer: uint out[n]
// buffer: uint first[a]
// buffer: uint second[b]
// buffer: uint total[1]
// run: scan[256 * a](in, out, first, n) local[256]
// run: scan[256 * b](first, first, second, a) local[256]
// run: scan[256](second, second, total, b) local[256]
// run: add_totals[a](first, second); add_totals[n](out, first)
