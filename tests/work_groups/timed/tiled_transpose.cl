// level: extended

kernel void tiled(global const float *in, global float *out, int w, int h) {
    local float tile[16][17];
    int lx = get_local_id(0), ly = get_local_id(1), left = 16 * get_group_id(0), top = 16 * get_group_id(1);
    tile[ly][lx] = in[(top + ly) * w + left + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + ly) * h + top + lx] = tile[lx][ly];
}

kernel void untiled(global const float *in, global float *out, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    out[x * h + y] = in[y * w + x];
}

// case: w=64 h=32
// bench: w=1024 h=1024 | w=2560 h=4096
// buffer: float in[w * h] = uniform(0, 1)
// buffer: float out[w * h]
// run: tiled[w, h](in, out, w, h) local[16, 16]
