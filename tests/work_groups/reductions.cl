// Each group folds its elements into one.
// level: extended

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

// case: n=16 size=16 | n=512 size=64 | n=300 size=1
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: int by_remainder[n / size]
// buffer: int by_stride[n / size]
// buffer: int by_mask[n / size]
// buffer: int by_halves[n / size]
// run: every_other[n](in, by_remainder, local(4 * size)) local[size]
// run: strided[n](in, by_stride, local(4 * size)) local[size]
// run: masked[n](in, by_mask, local(4 * size)) local[size]
// run: halves[n](in, by_halves, local(4 * size)) local[size]
kernel void every_other(global const int *in, global int *out, local int *sums) {
    uint l = get_local_id(0);
    sums[l] = in[get_global_id(0)];
    WAIT;
    for (uint s = 1; s < get_local_size(0); s *= 2) {
        if (l % (2 * s) == 0)
            sums[l] += sums[l + s];
        WAIT;
    }
    if (l == 0)
        out[get_group_id(0)] = sums[0];
}

kernel void strided(global const int *in, global int *out, local int *sums) {
    uint l = get_local_id(0);
    sums[l] = in[get_global_id(0)];
    WAIT;
    for (uint s = 1; s < get_local_size(0); s *= 2) {
        uint at = 2 * s * l;
        if (at < get_local_size(0))
            sums[at] += sums[at + s];
        WAIT;
    }
    if (l == 0)
        out[get_group_id(0)] = sums[0];
}

kernel void masked(global const int *in, global int *out, local int *sums) {
    int l = get_local_id(0);
    sums[l] = in[get_global_id(0)];
    for (int s = 1; s < get_local_size(0); s <<= 1) {
        WAIT;
        if ((l & (2 * s - 1)) == 0)
            sums[l] = sums[l] + sums[l + s];
    }
    if (!l)
        out[get_group_id(0)] = *sums;
}

kernel void halves(global const int *in, global int *out, local int *sums) {
    size_t l = get_local_id(0);
    sums[l] = in[get_global_id(0)];
    WAIT;
    for (size_t s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (l < s)
            sums[l] += sums[l + s];
        WAIT;
    }
    if (l == 0)
        out[get_group_id(0)] = sums[0];
}

// case: n=1000 | n=11
// buffer: float in[n] = 3, -1, 4, 1, -5, 9, 2, 6, -5, 3.5, 5
// buffer: float partial[8]
// run: unrolled[512](in, partial, n) local[64]
#define STEP(s) if (l < s) sums[l] = sum = sum + sums[l + s]; WAIT
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void unrolled(global const float *in, global float *out, uint n) {
    local volatile float sums[64];
    uint l = get_local_id(0), i = 128 * get_group_id(0) + l;
    float sum = i < n ? in[i] : 0;
    if (i + 64 < n)
        sum += in[i + 64];
    sums[l] = sum;
    WAIT;
    STEP(32);
    STEP(16);
    STEP(8);
    STEP(4);
    STEP(2);
    STEP(1);
    if (l == 0)
        out[get_group_id(0)] = sum;
}

// case: n=2999 | n=100
// buffer: uint in[n] = random
// buffer: uint partial[10]
// buffer: uint total[1]
// run: grid_stride[320](in, partial, n) local[32]
// run: grid_stride[32](partial, total, 10) local[32]
kernel void grid_stride(global const uint *in, global uint *out, int n) {
    local uint sums[32];
    int l = get_local_id(0);
    sums[l] = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        sums[l] += in[i];
    WAIT;
    for (int s = 16; s; s /= 2) {
        if (l < s)
            sums[l] += sums[l + s];
        WAIT;
    }
    if (l == 0)
        out[get_group_id(0)] = sums[0];
}

// case: n=300 size=25 | n=294 size=7
// buffer: uchar in[n] = random
// buffer: uchar out[n / size]
// run: any_size[n](in, out, local(size)) local[size]
kernel void any_size(global const uchar *in, global uchar *out, local uchar *largest) {
    int l = get_local_id(0), left = get_local_size(0);
    largest[l] = in[get_global_id(0)];
    while (left > 1) {
        int kept = (left + 1) / 2;
        WAIT;
        if (l + kept < left)
            largest[l] = max(largest[l], largest[l + kept]);
        left = kept;
    }
    if (l == 0)
        out[get_group_id(0)] = largest[0];
}

// The work-items past a power of two fold their values in first. The results share one buffer of bytes.
// case: n=1000
// buffer: short in[n] = uniform(-30, 30)
// buffer: uchar out[12 * 8]
// run: least_and_where[288](in, out, n) local[24]
kernel void least_and_where(global const short *in, global uchar *out, int n) {
    local int values[16], places[16];
    int l = get_local_id(0), least = INT_MAX, place = -1;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        if (in[i] < least)
            least = in[i], place = i;
    if (l < 16)
        values[l] = least, places[l] = place;
    WAIT;
    if (l >= 16 && least < values[l - 16])
        values[l - 16] = least, places[l - 16] = place;
    WAIT;
    for (int s = 8; s > 0; s >>= 1) {
        if (l < s && values[l + s] <= values[l]) {
            places[l] = values[l + s] == values[l] ? min(places[l], places[l + s]) : places[l + s];
            values[l] = values[l + s];
        }
        WAIT;
    }
    if (l == 0) {
        ((global int *)out)[get_group_id(0)] = values[0];
        ((global int *)(out + 4 * get_num_groups(0)))[get_group_id(0)] = places[0];
    }
}

// case: n=320
// buffer: int a[n] = random
// buffer: int b[n] = uniform(-1000, 1000)
// buffer: long out[n / 20]
// run: first_adds_all[n](a, b, out) local[20]
kernel void first_adds_all(global const int *a, global const int *b, global long *out) {
    local long products[20];
    products[get_local_id(0)] = (long)a[get_global_id(0)] * b[get_global_id(0)];
    WAIT;
    if (get_local_id(0) == 0) {
        long sum = 0;
        for (int k = 0; k < get_local_size(0); k++)
            sum += products[k];
        out[get_group_id(0)] = sum;
    }
}

// case: w=24 h=16
// buffer: uchar4 in[w * h] = random
// buffer: int4 out[12]
// run: blocks[w, h](in, out) local[8, 4]
kernel void blocks(global const uchar4 *in, global int4 *out) {
    local int4 sums[32];
    int l = get_local_id(1) * get_local_size(0) + get_local_id(0);
    sums[l] = convert_int4(in[get_global_id(1) * get_global_size(0) + get_global_id(0)]);
    for (int s = 16; s >= 1; s >>= 1) {
        WAIT;
        if (l < s)
            sums[l] += sums[l + s];
    }
    if (l == 0)
        out[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = sums[0];
}

// Two reductions through one array, and every work-item uses both.
// case: rows=20 w=45
// buffer: int data[rows * w] = uniform(-1000, 1000)
// run: normalise_rows[16, rows](data, w) local[16, 2]
kernel void normalise_rows(global int *data, int w) {
    local int shared[2][16];
    local int *row_shared = shared[get_local_id(1)];
    global int *row = data + w * get_global_id(1);
    int l = get_local_id(0), least = INT_MAX, sum = 0;
    for (int x = l; x < w; x += 16)
        least = min(least, row[x]);
    row_shared[l] = least;
    WAIT;
    for (int s = 8; s > 0; s /= 2) {
        if (l < s)
            row_shared[l] = min(row_shared[l], row_shared[l + s]);
        WAIT;
    }
    least = row_shared[0];
    WAIT;
    for (int x = l; x < w; x += 16)
        sum += row[x] - least;
    row_shared[l] = sum;
    WAIT;
    for (int s = 8; s > 0; s /= 2) {
        if (l < s)
            row_shared[l] += row_shared[l + s];
        WAIT;
    }
    for (int x = l; x < w; x += 16)
        row[x] = (row[x] - least) * 1000 / row_shared[0];
}

// A group for each row of a sparse matrix.
// case: rows=36
// buffer: int starts[rows + 1] = 0, 3, 3, 20, 21, 50, 58, 58, 58, 67, 70, 71, 90, 99, 100, 108, 116, 117, 140, 141, 150,
//   151, 152, 160, 177, 180, 181, 190, 200, 201, 210, 222, 230, 231, 240, 249, 250
// buffer: int columns[250] = uniform(0, 40)
// buffer: int values[250] = uniform(-9, 9)
// buffer: int x[40] = uniform(-100, 100)
// buffer: int y[rows]
// run: sparse_rows[8 * rows](starts, columns, values, x, y) local[8]
kernel void sparse_rows(global const int *starts, global const int *columns, global const int *values,
                        global const int *x, global int *y) {
    local int sums[8];
    int l = get_local_id(0), row = get_group_id(0), sum = 0;
    for (int k = starts[row] + l; k < starts[row + 1]; k += 8)
        sum += values[k] * x[columns[k]];
    for (int d = 4; d > 0; d >>= 1) {
        sums[l] = sum;
        WAIT;
        sum += sums[l ^ d];
        WAIT;
    }
    if (l == 7)
        y[row] = sum;
}

// case: n=320
// buffer: uchar in[n] = uniform(0, 30)
// buffer: int out[n / 16]
// run: any_zero[n](in, out) local[16]
kernel void any_zero(global const uchar *in, global int *out) {
    local int found;
    if (get_local_id(0) == 0)
        found = 0;
    WAIT;
    if (in[get_global_id(0)] == 0)
        found = 1;
    WAIT;
    out[get_group_id(0)] = found;
}
