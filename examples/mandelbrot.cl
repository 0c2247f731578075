// The Mandelbrot set in colour. Each work-item makes one pixel, at any size of picture.

kernel void mandelbrot(int limit, global uchar4 *picture) {
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    float2 c = (float2)(x - 0.7f * width, y - 0.5f * height) * (3.2f / width), z = 0.0f;
    int n = 0;
    while (n < limit && dot(z, z) < 256.0f) {
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
        n++;
    }
    float3 colour = 0.0f;
    if (n < limit) {
        // How far z overshot gives a fraction of a step, which removes the bands.
        float steps = n + 4.0f - log2(log2(dot(z, z)));
        colour = 0.5f + 0.5f * cos(0.15f * steps + (float3)(3.0f, 3.6f, 4.0f));
    }
    picture[y * width + x] = convert_uchar4_sat_rte(255.0f * (float4)(colour, 1.0f));
}
