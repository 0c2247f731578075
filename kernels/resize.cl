// Resizes an RGBA picture of width x height. Both kernels run over the size of the result.

// Interpolates between the centres of pixels: for enlarging, or for shrinking by less than two.
kernel void resize_bilinear(int width, int height, global const uchar4 *in, global uchar4 *out) {
    int2 size = (int2)(get_global_size(0), get_global_size(1)), p = (int2)(get_global_id(0), get_global_id(1));
    // In units of 1 / (2 * size) of a source pixel, so that no rounding picks the wrong neighbours.
    int2 place = max((2 * p + 1) * (int2)(width, height) - size, 0);
    int2 a = place / (2 * size), b = min(a + 1, (int2)(width, height) - 1);
    float2 weight = convert_float2(place % (2 * size)) / convert_float2(2 * size);
    float4 upper = mix(convert_float4(in[a.y * width + a.x]), convert_float4(in[a.y * width + b.x]), weight.x);
    float4 lower = mix(convert_float4(in[b.y * width + a.x]), convert_float4(in[b.y * width + b.x]), weight.x);
    out[p.y * size.x + p.x] = convert_uchar4_sat_rte(mix(upper, lower, weight.y));
}

// Averages the whole pixels that each one of the result replaces: for shrinking by any factor.
kernel void resize_box(int width, int height, global const uchar4 *in, global uchar4 *out) {
    int2 size = (int2)(get_global_size(0), get_global_size(1)), p = (int2)(get_global_id(0), get_global_id(1));
    int2 from = (int2)(width, height), most = (from + size - 1) / size;
    int2 first = p * from / size, count = max((p + 1) * from / size - first, 1);
    float4 sum = 0.0f;
    for (int y = 0; y < most.y; y++)
        for (int x = 0; x < most.x; x++)
            if (x < count.x && y < count.y)
                sum += convert_float4(in[(first.y + y) * width + first.x + x]);
    out[p.y * size.x + p.x] = convert_uchar4_sat_rte(sum / (count.x * count.y));
}
