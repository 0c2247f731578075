// A 5 x 5 binomial blur.
// level: extended

constant int weights[5] = {1, 4, 6, 4, 1};

#define AT(x, y) in[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)]

kernel void tiled(global const uchar *in, global uchar *out, int w, int h) {
    local uchar tile[20][20];
    int lx = get_local_id(0), ly = get_local_id(1), left = 16 * get_group_id(0), top = 16 * get_group_id(1), sum = 0;
    for (int ty = ly; ty < 20; ty += 16)
        for (int tx = lx; tx < 20; tx += 16)
            tile[ty][tx] = AT(left + tx - 2, top + ty - 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int dy = 0; dy < 5; dy++)
        for (int dx = 0; dx < 5; dx++)
            sum += weights[dy] * weights[dx] * tile[ly + dy][lx + dx];
    out[get_global_id(1) * w + get_global_id(0)] = (sum + 128) >> 8;
}

kernel void untiled(global const uchar *in, global uchar *out, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    for (int dy = 0; dy < 5; dy++)
        for (int dx = 0; dx < 5; dx++)
            sum += weights[dy] * weights[dx] * AT(x + dx - 2, y + dy - 2);
    out[y * w + x] = (sum + 128) >> 8;
}

// case: w=64 h=32
// bench: w=1280 h=720 | w=3200 h=2880
// buffer: uchar in[w * h] = random
// buffer: uchar out[w * h]
// run: tiled[w, h](in, out, w, h) local[16, 16]
