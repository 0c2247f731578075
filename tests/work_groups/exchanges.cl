// Sorting networks and butterflies, in which a work-item stores to its partner's element too.
// level: extended

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

// case: n=8 size=8 | n=320 size=32
// buffer: int data[n] = random
// run: bitonic_by_xor[n](data, local(4 * size)) local[size]
kernel void bitonic_by_xor(global int *data, local int *keys) {
    uint l = get_local_id(0);
    keys[l] = data[get_global_id(0)];
    WAIT;
    for (uint run = 2; run <= get_local_size(0); run <<= 1)
        for (uint d = run >> 1; d > 0; d >>= 1) {
            uint partner = l ^ d;
            if (partner > l && (keys[l] > keys[partner]) == ((l & run) == 0)) {
                int key = keys[l];
                keys[l] = keys[partner];
                keys[partner] = key;
            }
            WAIT;
        }
    data[get_global_id(0)] = keys[l];
}

void order(local ushort *keys, local uchar *values, uint a, uint b, bool ascending) {
    if ((keys[a] > keys[b]) == ascending) {
        ushort key = keys[a];
        uchar value = values[a];
        keys[a] = keys[b], values[a] = values[b];
        keys[b] = key, values[b] = value;
    }
}

// case: n=576
// buffer: ushort keys[n] = uniform(0, 50)
// buffer: uchar values[n] = random
// run: bitonic_by_pairs[n / 2](keys, values) local[16]
kernel void bitonic_by_pairs(global ushort *all_keys, global uchar *all_values) {
    local ushort keys[32];
    local uchar values[32];
    uint l = get_local_id(0), i = 32 * get_group_id(0) + l;
    keys[l] = all_keys[i], keys[l + 16] = all_keys[i + 16];
    values[l] = all_values[i], values[l + 16] = all_values[i + 16];
    for (uint run = 2; run <= 32; run <<= 1)
        for (uint d = run / 2; d > 0; d >>= 1) {
            WAIT;
            uint at = 2 * l - (l & (d - 1));
            order(keys, values, at, at + d, (l & run / 2) == 0);
        }
    WAIT;
    all_keys[i] = keys[l], all_keys[i + 16] = keys[l + 16];
    all_values[i] = values[l], all_values[i + 16] = values[l + 16];
}

// case: n=594
// buffer: short data[n] = random
// run: odd_and_even[n / 2](data) local[9]
kernel void odd_and_even(global short2 *data) {
    local short keys[18];
    int l = get_local_id(0);
    vstore2(data[get_global_id(0)], l, keys);
    for (int round = 0; round < 18; round++) {
        WAIT;
        int at = 2 * l + (round & 1);
        if (at + 1 < 18) {
            short a = keys[at], b = keys[at + 1];
            keys[at] = min(a, b);
            keys[at + 1] = max(a, b);
        }
    }
    WAIT;
    data[get_global_id(0)] = vload2(l, keys);
}

// case: n=576
// buffer: int data[n] = uniform(-1000, 1000)
// run: walsh[n / 2](data, 5) local[16]
kernel void walsh(global int *data, int stages) {
    local int x[32];
    int l = get_local_id(0), first = 32 * get_group_id(0);
    for (int k = l; k < 32; k += 16)
        x[k] = data[first + k];
    for (int stage = 0; stage < stages; stage++) {
        int d = 1 << stage, at = l / d * 2 * d + l % d;
        WAIT;
        int a = x[at], b = x[at + d];
        x[at] = a + b;
        x[at + d] = a - b;
    }
    WAIT;
    for (int k = l; k < 32; k += 16)
        data[first + k] = x[k];
}

// Fourier transforms modulo 257, in which nothing rounds. `roots` has the powers of a 16th root of 1.
// case: n=576
// buffer: int roots[] = 1, 2, 4, 8, 16, 32, 64, 128
// buffer: int in[n] = uniform(0, 257)
// buffer: int reversed[n]
// buffer: int sorted[n]
// run: cooley_tukey[n / 2](in, reversed, roots) local[8]
// run: stockham[n / 2](in, sorted, roots) local[8]
int reverse_four_bits(int i) {
    return (i & 1) << 3 | (i & 2) << 1 | (i & 4) >> 1 | (i & 8) >> 3;
}

kernel void cooley_tukey(global const int *in, global int *out, constant int *roots) {
    local int x[16];
    int l = get_local_id(0), first = 16 * get_group_id(0);
    x[reverse_four_bits(l)] = in[first + l];
    x[reverse_four_bits(l + 8)] = in[first + l + 8];
    WAIT;
    for (int stage = 0; stage < 4; stage++) {
        int d = 1 << stage, k = l & (d - 1), at = (l >> stage << (stage + 1)) | k;
        int a = x[at], b = x[at | d] * roots[k << (3 - stage)] % 257;
        x[at] = (a + b) % 257;
        x[at | d] = (a - b + 257) % 257;
        WAIT;
    }
    out[first + l] = x[l];
    out[first + l + 8] = x[l + 8];
}

kernel void stockham(global const int *in, global int *out, constant int *roots) {
    local int x[16];
    int l = get_local_id(0), first = 16 * get_group_id(0), a = in[first + l], b = in[first + l + 8];
    for (int d = 1; d < 16; d *= 2) {
        int k = l & (d - 1), at = (l - k) * 2 + k;
        b = b * roots[k * 8 / d] % 257;
        x[at] = (a + b) % 257;
        x[at + d] = (a - b + 257) % 257;
        WAIT;
        a = x[l], b = x[l + 8];
        WAIT;
    }
    out[first + l] = a;
    out[first + l + 8] = b;
}

// A private array crosses the barriers, and is transposed on the way.
// case: n=288
// buffer: float2 data[4 * n] = 3, -1, 4, 1, -5, 9, 2, 6, -5, 3.5, 5
// run: radix_four[n](data) local[4]
void four_points(float2 *v) {
    float2 a = v[0] + v[2], b = v[0] - v[2], c = v[1] + v[3], d = v[1] - v[3];
    d = (float2)(d.y, 1 - d.x);
    v[0] = a + c, v[1] = b + d, v[2] = a - c, v[3] = b - d;
}

kernel void radix_four(global float2 *data) {
    local float lane[4 * 5];
    int l = get_local_id(0);
    float2 v[4];
    data += 16 * get_group_id(0) + l;
    for (int k = 0; k < 4; k++)
        v[k] = data[4 * k];
    four_points(v);
    for (int k = 0; k < 4; k++)
        lane[5 * k + l] = v[k].x;
    WAIT;
    for (int k = 0; k < 4; k++)
        v[k].x = lane[5 * l + k];
    WAIT;
    for (int k = 0; k < 4; k++)
        lane[5 * k + l] = v[k].y;
    WAIT;
    for (int k = 0; k < 4; k++)
        v[k].y = lane[5 * l + k];
    four_points(v);
    for (int k = 0; k < 4; k++)
        data[4 * k] = v[k];
}

// case: n=576
// buffer: int in[n] = uniform(-1000, 1000)
// buffer: int out[n]
// run: haar[n / 2](in, out) local[16]
kernel void haar(global const int *in, global int *out) {
    local int x[32];
    int l = get_local_id(0), first = 32 * get_group_id(0);
    x[2 * l] = in[first + 2 * l];
    x[2 * l + 1] = in[first + 2 * l + 1];
    for (int active = 16; active > 0; active /= 2) {
        int a, b;
        WAIT;
        if (l < active)
            a = x[2 * l], b = x[2 * l + 1];
        WAIT;
        if (l < active) {
            x[l] = a + b;
            out[first + active + l] = a - b;
        }
    }
    if (l == 0)
        out[first] = x[0];
}
