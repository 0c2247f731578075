// Bilinear scaling between buffers of different shapes.

kernel void resize(global const float4 *source, int2 from, global float4 *target, int2 to, float2 scale) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= to))
        return;
    float2 corner, weight = fract(fmax((convert_float2(p) + 0.5f) * scale - 0.5f, 0.0f), &corner);
    int2 a = convert_int2(corner), b = min(a + 1, from - 1);
    float4 upper = mix(source[a.y * from.x + a.x], source[a.y * from.x + b.x], weight.x);
    float4 lower = mix(source[b.y * from.x + a.x], source[b.y * from.x + b.x], weight.x);
    target[p.y * to.x + p.x] = mix(upper, lower, weight.y);
}

// case: w=37 h=23 | w=7 h=5
// buffer: float4 source[19, 13] = uniform(0, 1)
// buffer: float4 target[w, h]
// run: resize[40, 24](source, int2(19, 13), target, int2(w, h), float2(19.0 / w, 13.0 / h))
// tolerance: target 4e-6: a fused multiply moves each coordinate, which is below 19, by up to 1 ulp
