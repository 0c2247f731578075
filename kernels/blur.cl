// 2048 x 2048 items. Random pixels.
kernel void blur(int width, int height, global const uchar4 *in, global uchar4 *out) {
    int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += convert_float4(in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)]);
    out[y * width + x] = convert_uchar4_sat_rte(sum / 9.0f);
}
