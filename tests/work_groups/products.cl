// Loops that fill tiles, wait, use them, and wait again.
// level: extended

#define T 8

// case: m=8 n=8 k=8 | m=16 n=24 k=40
// buffer: int a[m * k] = uniform(-50, 50)
// buffer: int b[k * n] = uniform(-50, 50)
// buffer: int c[m * n]
// run: by_index[n, m](a, b, c, n, k) local[8, 8]
kernel void by_index(global const int *a, global const int *b, global int *c, int n, int depth) {
    local int ta[T][T], tb[T][T];
    int lx = get_local_id(0), ly = get_local_id(1), x = get_global_id(0), y = get_global_id(1), sum = 0;
    for (int t = 0; t < depth / T; t++) {
        ta[ly][lx] = a[y * depth + t * T + lx];
        tb[ly][lx] = b[(t * T + ly) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++)
            sum += ta[ly][k] * tb[k][lx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[y * n + x] = sum;
}

// case: m=16 n=24 k=24
// buffer: float a[m * k] = 3, -1, 4, 1, -5, 9, 2, 6, -5, 3, 5
// buffer: float b[k * n] = 2, 7, -1, 8, 2, -8, 1, 8, 2, 8, -4, 5, 9
// buffer: float c[m * n]
// run: by_moving_offsets[n, m](c, a, b, local(256), local(256), k, n) local[8, 8]
kernel void by_moving_offsets(global float *c, global const float *a, global const float *b, local float *ta,
                              local float *tb, int a_width, int b_width) {
    int lx = get_local_id(0), ly = get_local_id(1), start = a_width * T * get_group_id(1);
    float sum = 0;
    for (int i = start, j = T * get_group_id(0); i <= start + a_width - 1; i += T, j += T * b_width) {
        ta[lx + ly * T] = a[i + a_width * ly + lx];
        tb[lx + ly * T] = b[j + b_width * ly + lx];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < T; k++)
            sum += ta[k + ly * T] * tb[lx + k * T];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}

// case: n=24
// buffer: int a[n * n] = uniform(-50, 50)
// buffer: int b[n * n] = uniform(-50, 50)
// buffer: int c[n * n] = uniform(-50, 50)
// run: by_moving_pointers[n, n](a, b, c, n, 3) local[8, 8]
kernel void by_moving_pointers(global const int *a, global const int *b, global int *c, int n, int beta) {
    local int tb[T][T + 1];
    int lx = get_local_id(0), ly = get_local_id(1), sum = 0;
    a += get_global_id(1) * n;
    b += ly * n + get_global_id(0);
    c += get_global_id(1) * n + get_global_id(0);
    global const int *end = a + n;
    do {
        tb[ly][lx] = *b;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++)
            sum += *a++ * tb[k][lx];
        b += T * n;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (a < end);
    *c = sum + beta * *c;
}

// case: m=13 n=21 k=19 | m=16 n=17 k=3
// buffer: short a[m * k] = uniform(-50, 50)
// buffer: short b[k * n] = uniform(-50, 50)
// buffer: int c[m * n]
// run: any_size[24, 16](a, b, c, m, n, k) local[8, 8]
kernel void any_size(global const short *a, global const short *b, global int *c, int m, int n, int depth) {
    local short ta[T][T], tb[T][T];
    int lx = get_local_id(0), ly = get_local_id(1), x = get_global_id(0), y = get_global_id(1), sum = 0;
    for (int first = 0; first < depth; first += T) {
        barrier(CLK_LOCAL_MEM_FENCE);
        ta[ly][lx] = y < m && first + lx < depth ? a[y * depth + first + lx] : 0;
        if (x < n && first + ly < depth)
            tb[lx][ly] = b[(first + ly) * n + x];
        else
            tb[lx][ly] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++)
            sum += ta[ly][k] * tb[lx][k];
    }
    if (x < n && y < m)
        c[y * n + x] = sum;
}

// Each work-item computes 2 x 2 results.
// case: n=40 k=16
// buffer: int a[n * k] = uniform(-50, 50)
// buffer: int b[k * n] = uniform(-50, 50)
// buffer: int c[n * n]
// run: register_blocks[n / 2, n / 2](a, b, c, n, k) local[4, 4]
kernel void register_blocks(global const int *a, global const int *b, global int *c, int n, int depth) {
    local int ta[T][T], tb[T][T];
    int lx = get_local_id(0), ly = get_local_id(1), left = T * get_group_id(0), top = T * get_group_id(1);
    int sums[2][2] = {{0}};
    for (int first = 0; first < depth; first += T) {
        for (int load = 0; load < 4; load++) {
            int id = 16 * load + 4 * ly + lx, row = id / T, column = id % T;
            ta[column][row] = a[(top + row) * depth + first + column];
            tb[row][column] = b[(first + row) * n + left + column];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++) {
            int from_b[2] = {tb[k][lx], tb[k][lx + 4]};
            for (int i = 0; i < 2; i++)
                for (int j = 0; j < 2; j++)
                    sums[i][j] += ta[k][ly + 4 * i] * from_b[j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            c[(top + ly + 4 * i) * n + left + lx + 4 * j] = sums[i][j];
}

// The next tile is loaded while this one is used, so an iteration has one barrier.
// case: rows=288 k=48
// buffer: char matrix[rows * k] = random
// buffer: int x[k] = uniform(-50, 50)
// buffer: int y[rows]
// run: prefetching[rows](matrix, x, y, k) local[16]
kernel void prefetching(global const char *matrix, global const int *x, global int *y, int depth) {
    local int tiles[2][16];
    int l = get_local_id(0), row = get_global_id(0), sum = 0;
    tiles[0][l] = x[l];
    for (int t = 0; t < depth / 16; t++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (16 * (t + 1) < depth)
            tiles[(t + 1) % 2][l] = x[16 * (t + 1) + l];
        for (int k = 0; k < 16; k++)
            sum += matrix[row * depth + 16 * t + k] * tiles[t % 2][k];
    }
    y[row] = sum;
}

// Each group starts at its own tile.
// case: n=288
// buffer: short2 points[n] = uniform(-100, 100)
// buffer: int out[n]
// run: all_pairs[n](points, out, local(4 * 32)) local[32]
kernel void all_pairs(global const short2 *points, global int *neighbours, local short2 *tile) {
    int l = get_local_id(0), size = get_local_size(0), tiles = get_num_groups(0), count = 0;
    int2 own = convert_int2(points[get_global_id(0)]);
    for (int t = 0; t < tiles; t++) {
        tile[l] = points[(t + get_group_id(0)) % tiles * size + l];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < size; k++) {
            uint2 apart = abs(convert_int2(tile[k]) - own);
            count += apart.x + apart.y < 40;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    neighbours[get_global_id(0)] = count;
}

// The last tile is only partly filled, and only that part is read.
// case: n=288 centres=37
// buffer: int points[n] = uniform(0, 1000)
// buffer: int places[centres] = uniform(0, 1000)
// buffer: int out[n]
// run: nearest[n](points, places, out, centres) local[16]
kernel void nearest(global const int *points, global const int *centres, global int *out, int count) {
    local int tile[16];
    int l = get_local_id(0), own = points[get_global_id(0)], best = -1;
    uint least = UINT_MAX;
    for (int first = 0; first < count; first += 16) {
        int filled = min(16, count - first);
        if (l < filled)
            tile[l] = centres[first + l];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < filled; k++)
            if (abs_diff(tile[k], own) < least) {
                least = abs_diff(tile[k], own);
                best = first + k;
            }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = best;
}
