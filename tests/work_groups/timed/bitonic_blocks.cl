// Sorts each block of 512 keys.
// level: extended

kernel void sort(global const uint *in, global uint *out) {
    local uint keys[512];
    uint l = get_local_id(0), i = 512 * get_group_id(0) + l;
    keys[l] = in[i];
    keys[l + 256] = in[i + 256];
    for (uint run = 2; run <= 512; run <<= 1)
        for (uint d = run / 2; d > 0; d >>= 1) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint at = 2 * l - (l & (d - 1)), a = keys[at], b = keys[at + d];
            if ((a > b) == ((l & run / 2) == 0)) {
                keys[at] = b;
                keys[at + d] = a;
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = keys[l];
    out[i + 256] = keys[l + 256];
}

// case: n=1024
// bench: n=262144 | n=2621440
// buffer: uint in[n] = random
// buffer: uint out[n]
// run: sort[n / 2](in, out) local[256]
