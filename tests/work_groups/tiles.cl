// A group copies a piece of global memory to local memory, and each work-item then reads what others copied.
// level: extended

// case: n=8 | n=64 | n=512
// buffer: int in[n] = random
// buffer: int out[n]
// run: reverse_blocks[n](in, out) local[8]
kernel void reverse_blocks(global const int *in, global int *out) {
    local int tile[8];
    int l = get_local_id(0);
    tile[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[7 - l];
}

// case: n=5 size=5 | n=330 size=11 | n=512 size=256 | n=300 size=1
// buffer: float in[n] = random
// buffer: float out[n]
// run: rotate_blocks[n](in, out, local(4 * size)) local[size]
kernel void rotate_blocks(global const float *in, global float *out, local float *tile) {
    size_t l = get_local_id(0), size = get_local_size(0), i = get_group_id(0) * size + l;
    tile[l] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[(l + 1) % size];
}

// case: n=320
// buffer: int data[n] = random
// run: 3 times differences_in_place[n](data) local[32]
kernel void differences_in_place(global uint *data) {
    local uint tile[32];
    int l = get_local_id(0), i = get_global_id(0);
    tile[l] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = tile[l] - (l > 0 ? tile[l - 1] : 0);
}

// case: n=320
// buffer: int data[n + 64] = random
// run: with_offset[n](data) offset[64] local[16]
kernel void with_offset(global int *data) {
    local int tile[16];
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_id(0) ^ 5] ^ get_group_id(0);
}

// case: n=301 range=320 | n=1 range=32
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: int out[n]
// run: zero_fill[range](in, out, n) local[32]
kernel void zero_fill(global const int *in, global int *out, int n) {
    local int tile[32];
    int l = get_local_id(0), i = get_global_id(0);
    if (i < n)
        tile[l] = in[i];
    else
        tile[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n)
        return;
    int sum = 0;
    for (int k = l; k < 32; k++)
        sum += tile[k];
    out[i] = sum;
}

// case: n=288
// buffer: int4 in[n] = uniform(-1000, 1000)
// buffer: int4 out[n]
// run: vectors[n](in, out) local[16]
kernel void vectors(global const int4 *in, global int4 *out) {
    local int4 tile[16];
    int l = get_local_id(0), i = get_global_id(0);
    tile[l] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[15 - l].wzyx + tile[l / 2].x;
}

// case: n=288
// buffer: uchar in[4 * n] = random
// buffer: uchar out[4 * n]
// run: words_in_bytes_out[n](in, out) local[16]
kernel void words_in_bytes_out(global const uint *in, global uchar *out) {
    local uint words[16];
    local const uchar *bytes = (local const uchar *)words;
    int l = get_local_id(0);
    words[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 4; k++)
        out[get_group_id(0) * 64 + k * 16 + l] = bytes[4 * l + k];
}

// case: n=288
// buffer: uchar in[3 * n] = random
// buffer: uchar out[n]
// run: packed_rgb[n](in, out) local[32]
kernel void packed_rgb(global const uchar *rgb, global uchar *brightest) {
    local uchar tile[3 * 32];
    int l = get_local_id(0), first = 3 * 32 * get_group_id(0);
    tile[l] = rgb[first + l];
    tile[l + 32] = rgb[first + l + 32];
    tile[l + 64] = rgb[first + l + 64];
    barrier(CLK_LOCAL_MEM_FENCE);
    uchar3 pixel = vload3(l, tile);
    brightest[get_global_id(0)] = max(pixel.x, max(pixel.y, pixel.z));
}

// case: n=384 size=64 | n=300 size=100 | n=512 size=256
// buffer: uchar in[n] = random
// buffer: uchar table[256] = random
// buffer: uchar out[n]
// run: look_up[n](in, table, out) local[size]
kernel void look_up(global const uchar *in, global const uchar *table, global uchar *out) {
    local uchar copy[256];
    for (int k = get_local_id(0); k < 256; k += get_local_size(0))
        copy[k] = table[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = copy[in[get_global_id(0)]];
}

// case: n=320
// buffer: uchar in[n] = random
// buffer: uint out[n]
// run: computed_table[n](in, out) local[16]
kernel void computed_table(global const uchar *in, global uint *out) {
    local uint remainders[16];
    uint r = get_local_id(0);
    for (int bit = 0; bit < 4; bit++)
        r = r & 1 ? r >> 1 ^ 0xedb88320u : r >> 1;
    remainders[get_local_id(0)] = r;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint byte = in[get_global_id(0)], half_way = remainders[byte & 15] ^ byte >> 4;
    out[get_global_id(0)] = remainders[half_way & 15] ^ half_way >> 4;
}

// case: n=320
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: int out[n]
// run: broadcast[n](in, out) local[20]
kernel void broadcast(global const int *in, global int *out) {
    local int first;
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        first = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = in[i] - first;
}

// case: n=320
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: uchar speakers[n / 16] = uniform(0, 16)
// buffer: int out[n]
// run: broadcast_from_any[n](in, speakers, out) local[16]
kernel void broadcast_from_any(global const int *in, global const uchar *speakers, global int *out) {
    local int said;
    if (get_local_id(0) == speakers[get_group_id(0)])
        said = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = said;
}

// case: n=288
// buffer: {int, short, uchar} in[n] = random
// buffer: int out[n]
// run: structs[n](in, out) local[12]
typedef struct { int key; short weight; uchar flag; } Record;
kernel void structs(global const Record *in, global int *out) {
    local Record tile[12];
    int l = get_local_id(0);
    tile[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    Record other = tile[11 - l];
    out[get_global_id(0)] = other.flag & 1 ? other.key : tile[l / 3].weight;
}

// case: n=288
// buffer: int a[n] = uniform(-1000, 1000)
// buffer: short b[n] = random
// buffer: int out[n]
// run: carved[n](a, b, out, local(6 * 24)) local[24]
kernel void carved(global const int *a, global const short *b, global int *out, local char *memory) {
    int l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local int *wide = (local int *)memory;
    local short *narrow = (local short *)(wide + size);
    wide[l] = a[i];
    narrow[l] = b[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = wide[size - 1 - l] + narrow[l / 2];
}

// Nothing is shared here, so no barrier is needed.
// case: n=288
// buffer: uchar in[5 * n] = uniform(0, 4)
// buffer: int out[n]
// run: used_privately[n](in, out) local[16]
kernel void used_privately(global const uchar *in, global int *out) {
    local int counts[4][16];
    int l = get_local_id(0), i = get_global_id(0);
    for (int k = 0; k < 4; k++)
        counts[k][l] = 0;
    for (int k = 0; k < 5; k++)
        counts[in[5 * i + k]][l]++;
    out[i] = counts[0][l] + 10 * counts[1][l] + 100 * counts[2][l] + 1000 * counts[3][l];
}

// case: n=288
// buffer: int data[n] = uniform(-1000, 1000)
// run: idle_barriers[n](data, local(4)) local[16]
// run: idle_barriers[n](data, local(4))
kernel void idle_barriers(global int *data, local int *unused) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int twice = 2 * data[get_global_id(0)];
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(0)] = twice + 1;
}

// case: n=288
// buffer: int a[n] = uniform(-1000, 1000)
// buffer: int b[n] = uniform(-1000, 1000)
// buffer: int out[n]
// run: refilled[n](a, b, out) local[16]
kernel void refilled(global const int *a, global const int *b, global int *out) {
    local int tile[16];
    int l = get_local_id(0), i = get_global_id(0);
    tile[l] = a[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    int first = tile[15 - l];
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[l] = b[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = first - tile[(l + 3) & 15];
}

// case: w=32 h=16
// image: CL_RGBA CL_UNSIGNED_INT8 in[w, h] = random
// image: CL_RGBA CL_UNSIGNED_INT8 out[w, h]
// run: images[w, h](in, out) local[8, 8]
kernel void images(read_only image2d_t in, write_only image2d_t out) {
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    local uint4 tile[8][8];
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    tile[get_local_id(1)][get_local_id(0)] = read_imageui(in, nearest, at);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_imageui(out, at, tile[get_local_id(0)][get_local_id(1)]);
}

// Each cell of this table has a store of its own.
// case: n=512
// buffer: uint in[n] = random
// buffer: uint k[256] = random
// buffer: uint out[n] = 0
// run: table_by_one[n](in, k, out) local[64]
kernel void table_by_one(global const uint *in, global const uint *k, global uint *out) {
    local uint t[256]; int g = get_global_id(0);
    if (get_local_id(0) == 0) for (int i = 0; i < 256; i++) t[i] = k[i] * 3 + i;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint x = in[g];
    x = t[x & 255] ^ t[x >> 8 & 255] ^ t[x >> 16 & 255] ^ t[x >> 24];
    out[g] = t[x & 255] ^ t[x >> 8 & 255] ^ t[x >> 16 & 255] ^ t[x >> 24];
}

// Even and odd work-items fill their cells by different stores, whose addresses have the same parity in them.
// case: n=512
// buffer: int in[n] = random
// buffer: int out[n]
// run: by_parity[n](in, out) local[16]
kernel void by_parity(global const int *in, global int *out) {
    local int tile[32];
    int l = get_local_id(0), i = get_global_id(0);
    tile[l] = -1;
    tile[l + 16] = -2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((l & 1) == 0)
        tile[l + 16 * (l & 1)] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[15 - l];
}
