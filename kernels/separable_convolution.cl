// Convolves with 2 * radius + 1 taps along the rows, then down the columns. Both run over (width, height).
// Pixels past an edge repeat it. Build with -D PIXEL=float4 for colour.

#ifndef PIXEL
#define PIXEL float
#endif

kernel void convolve_rows(int radius, constant float *taps, global const PIXEL *in, global PIXEL *out) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    PIXEL sum = 0.0f;
    for (int t = 0; t <= 2 * radius; t++)
        sum += taps[t] * in[y * width + clamp(x + radius - t, 0, width - 1)];
    out[y * width + x] = sum;
}

kernel void convolve_columns(int radius, constant float *taps, global const PIXEL *in, global PIXEL *out) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    PIXEL sum = 0.0f;
    for (int t = 0; t <= 2 * radius; t++)
        sum += taps[t] * in[clamp(y + radius - t, 0, height - 1) * width + x];
    out[y * width + x] = sum;
}
