// Stores at places that data picks, or that cannot be inverted. No two work-items store different values to one place.
// level: extended

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

kernel void shuffle_places(global int *places, int step) {
    places[get_global_id(0)] = (get_global_id(0) * step + 3) % get_global_size(0);
}

// case: n=10 | n=307
// buffer: int places[n]
// buffer: int ints[n] = random
// buffer: uchar bytes[n] = random
// buffer: float3 vectors[n] = random
// buffer: {long, short, uchar[3]} records[n] = random
// buffer: int ints_out[n + 2]
// buffer: uchar bytes_out[n + 2]
// buffer: float3 vectors_out[n]
// buffer: {long, short, uchar[3]} records_out[n]
// run: shuffle_places[n](places, 37)
// run: scalars[n](places, ints, bytes, ints_out, bytes_out)
// run: aggregates[n](places, vectors, records, vectors_out, records_out)
kernel void scalars(global const int *places, global const int *ints, global const uchar *bytes, global int *ints_out,
                    global uchar *bytes_out) {
    int i = get_global_id(0);
    ints_out[places[i]] = ints[i];
    if (bytes[i] & 3)
        bytes_out[places[i] + 1] = bytes[i];
}

typedef struct { long key; short weight; uchar colour[3]; } Record;
kernel void aggregates(global const int *places, global const float3 *vectors, global const Record *records,
                       global float3 *vectors_out, global Record *records_out) {
    int i = get_global_id(0);
    vectors_out[places[i]] = vectors[i];
    records_out[places[i]] = records[i];
}

// case: n=307
// buffer: int places[n]
// buffer: int4 lanes[n] = uniform(-1000, 1000)
// buffer: uchar rgb[3 * n]
// run: shuffle_places[n](places, 101)
// run: parts[n](places, lanes, rgb)
kernel void parts(global const int *places, global int4 *lanes, global uchar *rgb) {
    int i = get_global_id(0), place = places[i];
    lanes[place].y += i;
    lanes[place].w = lanes[place].x + lanes[place].y;
    vstore3((uchar3)(i, i >> 1, 7), place, rgb);
}

// case: n=300
// buffer: ushort in[n] = uniform(0, 500)
// buffer: uchar is_present[500] = 0
// run: mark[n](in, is_present)
kernel void mark(global const ushort *in, global uchar *is_present) {
    is_present[in[get_global_id(0)]] = 1;
}

// case: n=260
// buffer: short out[n * (n + 1) / 2]
// run: triangular_numbers[n](out)
kernel void triangular_numbers(global short *out) {
    int i = get_global_id(0);
    out[i * (i + 1) / 2] = i;
}

// case: n=512
// buffer: int in[n] = random
// buffer: int out[n]
// run: reverse_bits[n](in, out, 9)
kernel void reverse_bits(global const int *in, global int *out, int bits) {
    int i = get_global_id(0), reversed = 0;
    for (int bit = 0; bit < bits; bit++)
        reversed = reversed << 1 | (i >> bit & 1);
    out[reversed] = in[i];
}

// case: n=300
// buffer: uchar lengths[n] = uniform(0, 6)
// buffer: int starts[n]
// buffer: short out[5 * n]
// run: sum_before[n](lengths, starts); expand_runs[n](lengths, starts, out)
kernel void sum_before(global const uchar *lengths, global int *starts) {
    int sum = 0;
    for (int k = 0; k < get_global_id(0); k++)
        sum += lengths[k];
    starts[get_global_id(0)] = sum;
}

kernel void expand_runs(global const uchar *lengths, global const int *starts, global short *out) {
    int i = get_global_id(0);
    for (int k = 0; k < lengths[i]; k++)
        out[starts[i] + k] = i + 1000 * k;
}

// A work-item's later store wins.
// case: n=300
// buffer: uchar picks[3 * n] = uniform(0, 4)
// buffer: int places[n]
// buffer: int out[4 * n]
// run: shuffle_places[n](places, 7); overwrites[n](places, picks, out)
kernel void overwrites(global const int *places, global const uchar *picks, global int *out) {
    int i = get_global_id(0);
    global int *own = out + 4 * places[i];
    own[0] = -1;
    for (int k = 0; k < 3; k++)
        own[picks[3 * i + k]] = k;
}

// case: n=307
// buffer: int data[2 * n]
// run: shuffle_places[n](data, 11); invert[n](data, data, n)
kernel void invert(global const int *places, global int *out, int first) {
    out[first + places[get_global_id(0)]] = get_global_id(0);
}

// case: w=20 h=15
// buffer: int places[w * h]
// image: CL_RGBA CL_UNSIGNED_INT8 out[w, h] = 0
// run: shuffle_places[w * h](places, 7); pixels[280](places, out)
kernel void pixels(global const int *places, write_only image2d_t out) {
    int i = get_global_id(0), w = get_image_width(out);
    write_imageui(out, (int2)(places[i] % w, places[i] / w), (uint4)(i & 255, i >> 8, 1, 2));
}

// case: n=300
// buffer: short data[n] = uniform(-20, 20)
// run: sort_by_rank[n](data) local[20]
kernel void sort_by_rank(global short *data) {
    local short keys[20], sorted[20];
    int l = get_local_id(0), rank = 0;
    keys[l] = data[get_global_id(0)];
    WAIT;
    for (int k = 0; k < 20; k++)
        rank += keys[k] < keys[l] || keys[k] == keys[l] && k < l;
    sorted[rank] = keys[l];
    WAIT;
    data[get_global_id(0)] = sorted[l];
}

// case: n=288
// buffer: uchar data[n] = random
// run: radix_sort[n](data, 4) local[16]
kernel void radix_sort(global uchar *data, int bits) {
    local uchar keys[16];
    local int ones[16];
    int l = get_local_id(0);
    uchar key = data[get_global_id(0)];
    for (int bit = 0; bit < bits; bit++) {
        int is_one = key >> bit & 1, sum = is_one;
        for (int d = 1; d < 16; d *= 2) {
            ones[l] = sum;
            WAIT;
            sum += l >= d ? ones[l - d] : 0;
            WAIT;
        }
        ones[l] = sum;
        WAIT;
        keys[is_one ? 16 - ones[15] + sum - 1 : l - sum] = key;
        WAIT;
        key = keys[l];
    }
    data[get_global_id(0)] = key;
}
