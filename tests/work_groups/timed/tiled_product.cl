// level: extended

kernel void tiled(global const float *a, global const float *b, global float *c, int n) {
    local float ta[16][16], tb[16][16];
    int lx = get_local_id(0), ly = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        ta[ly][lx] = a[y * n + first + lx];
        tb[ly][lx] = b[(first + ly) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += ta[ly][k] * tb[k][lx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[y * n + x] = sum;
}

kernel void untiled(global const float *a, global const float *b, global float *c, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

// case: n=48 rows=32
// bench: n=256 rows=256 | n=256 rows=2560
// buffer: float a[rows * n] = 3, -1, 4, 1.5, -5, 9, 2, 6, -5, 3, 5
// buffer: float b[n * n] = 2, 7, -1, 8, 2.25, -8, 1, 8, 2, 8, -4, 5, 9
// buffer: float c[rows * n]
// run: tiled[n, rows](a, b, c, n) local[16, 16]
