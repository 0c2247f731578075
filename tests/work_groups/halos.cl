// Tiles that are larger than their group, so that some work-items load more than one element.
// level: extended

// case: n=32 | n=320
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: int out[n]
// run: ends_by_ifs[n](in, out, n) local[32]
kernel void ends_by_ifs(global const int *in, global int *out, int n) {
    local int tile[34];
    int l = get_local_id(0), i = get_global_id(0);
    tile[l + 1] = in[i];
    if (l == 0)
        tile[0] = i > 0 ? in[i - 1] : 0;
    if (l == 31)
        tile[33] = i < n - 1 ? in[i + 1] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[l] - 2 * tile[l + 1] + tile[l + 2];
}

// case: n=320 size=16 radius=3 | n=300 size=20 radius=20
// buffer: short in[n + 2 * radius] = random
// buffer: int out[n]
// run: first_few_load_both_ends[n](in, out, local(2 * (size + 2 * radius)), radius) local[size]
kernel void first_few_load_both_ends(global const short *in, global int *out, local short *tile, int radius) {
    int l = get_local_id(0) + radius, i = get_global_id(0) + radius, size = get_local_size(0);
    tile[l] = in[i];
    if (get_local_id(0) < radius) {
        tile[l - radius] = in[i - radius];
        tile[l + size] = in[i + size];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int k = -radius; k <= radius; k++)
        sum += k * tile[l + k];
    out[i - radius] = sum;
}

// case: n=301 range=304 taps=5 | n=301 range=304 taps=37
// buffer: int in[n] = uniform(-100, 100)
// buffer: int weights[taps] = uniform(-9, 9)
// buffer: int out[n]
// run: filled_by_a_loop[range](in, weights, out, local(4 * (16 + taps - 1)), n, taps) local[16]
kernel void filled_by_a_loop(global const int *in, constant int *weights, global int *out, local int *tile, int n,
                             int taps) {
    int size = get_local_size(0), first = get_group_id(0) * size, l = get_local_id(0);
    for (int k = l; k < size + taps - 1; k += size)
        tile[k] = in[clamp(first + k - taps / 2, 0, n - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first + l < n) {
        int sum = 0;
        for (int k = 0; k < taps; k++)
            sum += weights[k] * tile[l + k];
        out[first + l] = sum;
    }
}

#define AT(x, y) in[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)]

// case: w=24 h=16
// buffer: int in[w * h] = uniform(-1000, 1000)
// buffer: int out[w * h]
// run: sides_by_ifs[w, h](in, out, w, h) local[8, 4]
kernel void sides_by_ifs(global const int *in, global int *out, int w, int h) {
    local int tile[4 + 2][8 + 2];
    int x = get_global_id(0), y = get_global_id(1), tx = get_local_id(0) + 1, ty = get_local_id(1) + 1;
    tile[ty][tx] = AT(x, y);
    if (tx == 1)
        tile[ty][0] = AT(x - 1, y);
    else if (tx == 8)
        tile[ty][9] = AT(x + 1, y);
    if (ty == 1)
        tile[0][tx] = AT(x, y - 1);
    else if (ty == 4)
        tile[5][tx] = AT(x, y + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[y * w + x] = tile[ty - 1][tx] + 2 * tile[ty + 1][tx] + 3 * tile[ty][tx - 1] + 4 * tile[ty][tx + 1] - tile[ty][tx];
}

// case: w=21 h=13
// buffer: uchar in[w * h] = random
// buffer: uchar out[w * h]
// run: nested_loops[24, 16](in, out, w, h) local[8, 8]
kernel void nested_loops(global const uchar *in, global uchar *out, int w, int h) {
    local uchar tile[12][12];
    int left = get_group_id(0) * 8 - 2, top = get_group_id(1) * 8 - 2, lx = get_local_id(0), ly = get_local_id(1);
    for (int ty = ly; ty < 12; ty += 8)
        for (int tx = lx; tx < 12; tx += 8)
            tile[ty][tx] = AT(left + tx, top + ty);
    barrier(CLK_LOCAL_MEM_FENCE);
    uchar brightest = 0;
    for (int dy = 0; dy < 5; dy++)
        for (int dx = 0; dx < 5; dx++)
            brightest = max(brightest, tile[ly + dy][lx + dx]);
    if (get_global_id(0) < w && get_global_id(1) < h)
        out[get_global_id(1) * w + get_global_id(0)] = brightest;
}

// case: w=21 h=13
// buffer: uchar in[w * h] = random
// buffer: short out[w * h]
// run: one_flat_loop[24, 16](in, out, w, h) local[8, 4]
kernel void one_flat_loop(global const uchar *in, global short *out, int w, int h) {
    local uchar tile[6 * 10];
    int lx = get_local_id(0), ly = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
    for (int k = mad24(ly, 8, lx); k < 60; k += 32) {
        int row = k / 10, column = k - row * 10;
        tile[k] = AT(x - lx + column - 1, y - ly + row - 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x >= w || y >= h)
        return;
    local const uchar *p = tile + mad24(ly, 10, lx);
    out[y * w + x] = p[2] - p[0] + 2 * (p[12] - p[10]) + p[22] - p[20];
}

// Groups overlap, and their outer work-items only load.
// case: w=20 h=17
// buffer: int in[w * h] = uniform(-1000, 1000)
// buffer: int out[w * h]
// run: overlapping_groups[32, 24](in, out, w, h) local[8, 8]
kernel void overlapping_groups(global const int *in, global int *out, int w, int h) {
    local int tile[8][8];
    int tx = get_local_id(0), ty = get_local_id(1), x = 6 * get_group_id(0) + tx - 1, y = 6 * get_group_id(1) + ty - 1;
    bool is_inside = x >= 0 && x < w && y >= 0 && y < h;
    tile[ty][tx] = is_inside ? in[y * w + x] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_inside && tx > 0 && tx < 7 && ty > 0 && ty < 7)
        out[y * w + x] = tile[ty - 1][tx - 1] + tile[ty + 1][tx + 1] - tile[ty][tx];
}

// case: w=24 h=16
// buffer: uchar in[w * h] = random
// buffer: uchar out[w * h]
// run: rows_then_columns[w, h](in, out, w, h) local[8, 8]
kernel void rows_then_columns(global const uchar *in, global uchar *out, int w, int h) {
    local uchar tile[10][10];
    local ushort rows[10][8];
    int lx = get_local_id(0), ly = get_local_id(1), x = get_global_id(0), y = get_global_id(1), ty = ly;
    do {
        int tx = lx;
        do {
            tile[ty][tx] = AT(x - lx + tx - 1, y - ly + ty - 1);
            tx += 8;
        } while (tx < 10);
        ty += 8;
    } while (ty < 10);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (ty = ly; ty < 10; ty += 8)
        rows[ty][lx] = tile[ty][lx] + 2 * tile[ty][lx + 1] + tile[ty][lx + 2];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[y * w + x] = (rows[ly][lx] + 2 * rows[ly + 1][lx] + rows[ly + 2][lx] + 8) >> 4;
}

// Each work-item walks down a column, and shares the sum of its last three pixels with its neighbours.
// case: w=50 h=20
// buffer: uchar in[w * h] = random
// buffer: ushort out[w * h]
// run: sliding_box[64, 5](in, out, w, h) local[16, 1]
kernel void sliding_box(global const uchar *in, global ushort *out, int w, int h) {
    local int columns[16];
    int l = get_local_id(0), x = 14 * get_group_id(0) + l - 1, top = 4 * get_global_id(1);
    int sum = AT(x, top - 1) + AT(x, top);
    for (int y = top; y < min(top + 4, h); y++) {
        sum += AT(x, y + 1);
        columns[l] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l >= 1 && l < 15 && x < w)
            out[y * w + x] = columns[l - 1] + columns[l] + columns[l + 1];
        barrier(CLK_LOCAL_MEM_FENCE);
        sum -= AT(x, y - 1);
    }
}

// case: n=8
// buffer: int in[n * n * n] = uniform(-1000, 1000)
// buffer: int out[n * n * n]
// run: cube[n, n, n](in, out, n) local[4, 2, 4]
kernel void cube(global const int *in, global int *out, int n) {
    local int tile[5][2][4];
    int x = get_local_id(0), y = get_local_id(1), z = get_local_id(2);
    int i = (get_global_id(2) * n + get_global_id(1)) * n + get_global_id(0);
    tile[z][y][x] = in[i];
    if (z == 3)
        tile[4][y][x] = get_global_id(2) + 1 < n ? in[i + n * n] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[z + 1][y][x] - tile[z][1 - y][3 - x];
}
