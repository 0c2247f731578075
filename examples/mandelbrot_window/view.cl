// The Mandelbrot set in colour. `corner` is the point at the top left, and `step` the width of a pixel.

kernel void view(float2 corner, float step, int limit, global uchar4 *picture) {
    int x = get_global_id(0), y = get_global_id(1);
    float2 c = corner + (float2)(x, y) * step, z = 0.0f;
    int n = 0;
    while (n < limit && dot(z, z) < 256.0f) {
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
        n++;
    }
    float steps = n + 4.0f - native_log2(native_log2(dot(z, z)));
    float3 colour = n < limit ? 0.55f + 0.45f * native_cos(0.15f * steps + (float3)(3.0f, 3.6f, 4.0f)) : 0.0f;
    picture[y * get_global_size(0) + x] = convert_uchar4_sat_rte(255.0f * (float4)(colour, 1.0f));
}
