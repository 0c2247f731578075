// Transposes through a tile, so that both the loads and the stores go along rows.
// level: extended

// case: w=8 h=8 | w=32 h=16
// buffer: float in[w * h] = random
// buffer: float out[w * h]
// run: padded[w, h](in, out, w, h) local[8, 8]
kernel void padded(global const float *in, global float *out, int w, int h) {
    local float tile[8][8 + 1];
    int lx = get_local_id(0), ly = get_local_id(1), left = 8 * get_group_id(0), top = 8 * get_group_id(1);
    tile[ly][lx] = in[(top + ly) * w + left + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + ly) * h + top + lx] = tile[lx][ly];
}

// case: w=29 h=13
// buffer: uchar in[w * h] = random
// buffer: uchar out[w * h]
// run: guarded[32, 16](in, out, w, h, local(8 * 9)) local[8, 8]
kernel void guarded(global const uchar *in, global uchar *out, uint w, uint h, local uchar *tile) {
    uint side = get_local_size(0), x = get_global_id(0), y = get_global_id(1);
    if (x < w && y < h)
        tile[get_local_id(1) * (side + 1) + get_local_id(0)] = in[y * w + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    x = get_group_id(1) * side + get_local_id(0);
    y = get_group_id(0) * side + get_local_id(1);
    if (x < h && y < w)
        out[y * h + x] = tile[get_local_id(0) * (side + 1) + get_local_id(1)];
}

// case: w=48 h=32
// buffer: int in[w * h] = random
// buffer: int out[w * h]
// run: several_rows_each[w, h / 4](in, out, w, h) local[16, 4]
kernel void several_rows_each(global const int *in, global int *out, int w, int h) {
    local int tile[16 * 17];
    int lx = get_local_id(0), ly = get_local_id(1), left = 16 * get_group_id(0), top = 16 * get_group_id(1);
    for (int k = 0; k < 16; k += 4)
        tile[(ly + k) * 17 + lx] = in[(top + ly + k) * w + left + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k += 4)
        out[(left + ly + k) * h + top + lx] = tile[lx * 17 + ly + k];
}

// Groups take their tiles along diagonals, which spreads them over a memory's banks.
// case: n=24
// buffer: short in[n * n] = random
// buffer: short out[n * n]
// run: diagonal[n, n](in, out, n) local[8, 8]
kernel void diagonal(global const short *in, global short *out, int n) {
    local short tile[8][9];
    int lx = get_local_id(0), ly = get_local_id(1);
    int top = 8 * get_group_id(0), left = 8 * ((get_group_id(0) + get_group_id(1)) % get_num_groups(0));
    tile[ly][lx] = in[(top + ly) * n + left + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + ly) * n + top + lx] = tile[lx][ly];
}

// case: n=24
// buffer: int data[n * n] = random
// run: in_place[n, n](data, n) local[8, 8]
kernel void in_place(global int *data, int n) {
    local int upper[8][8], lower[8][8];
    int lx = get_local_id(0), ly = get_local_id(1), left = 8 * get_group_id(0), top = 8 * get_group_id(1);
    if (left < top)
        return;
    upper[ly][lx] = data[(top + ly) * n + left + lx];
    lower[ly][lx] = data[(left + ly) * n + top + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[(top + ly) * n + left + lx] = lower[lx][ly];
    if (left != top)
        data[(left + ly) * n + top + lx] = upper[lx][ly];
}
