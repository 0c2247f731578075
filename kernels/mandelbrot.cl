// 1024 x 1024 items. left -2, top -1.5, step 3/1024, limit 256.
kernel void mandelbrot(float left, float top, float step, int limit, global int *out) {
    int x = get_global_id(0), y = get_global_id(1);
    float cr = left + x * step, ci = top + y * step, zr = 0.0f, zi = 0.0f;
    int n = 0;
    while (n < limit && zr * zr + zi * zi <= 4.0f) {
        float next = zr * zr - zi * zi + cr;
        zi = 2.0f * zr * zi + ci;
        zr = next;
        n++;
    }
    out[y * get_global_size(0) + x] = n;
}
