// 2048 x 2048 items. in uniform in [0, 1).
kernel void heat(int width, int height, global const float *in, global float *out) {
    int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
        out[i] = in[i] + 0.2f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4.0f * in[i]);
}
