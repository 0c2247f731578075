// 512 x 512 items, n 512. a and b uniform in [0, 1).
kernel void sgemm(int n, global const float *a, global const float *b, global float *c) {
    int col = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}
