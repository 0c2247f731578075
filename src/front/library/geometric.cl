// Geometric functions. V is a whole float scalar or vector.

// vec_step says 4 for three components, so that width has a definition of its own.
int __components(V p) { return vec_step(V); }

int __components(float3 p) { return 3; }

float dot(V a, V b) {
    float sum = a[0] * b[0];
    for (int i = 1; i < __components(a); i++)
        sum += a[i] * b[i];
    return sum;
}

float3 cross(float3 a, float3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

float4 cross(float4 a, float4 b) { return (float4)(cross(a.xyz, b.xyz), 0.0f); }

// The power of two that keeps the squares of p's components clear of overflow and underflow, and its inverse.
float __safe_scale(V p, float *inverse) {
    float square = dot(p, p);
    *inverse = square < 0x1p-90f ? 0x1p-90f : square > 0x1p120f ? 0x1p70f : 1.0f;
    return square < 0x1p-90f ? 0x1p90f : square > 0x1p120f ? 0x1p-70f : 1.0f;
}

float fast_length(V p) { return __sqrt(dot(p, p)); }

float length(V p) {
    if (__FAST)
        return fast_length(p);
    float inverse;
    float scale = __safe_scale(p, &inverse);
    return fast_length(p * scale) * inverse;
}

float fast_distance(V a, V b) { return fast_length(a - b); }

float distance(V a, V b) { return length(a - b); }

V fast_normalize(V p) {
    float square = dot(p, p);
    return p * (square == 0.0f ? 1.0f : __rsqrt(square));
}

V normalize(V p) {
    if (__FAST)
        return fast_normalize(p);
    float inverse;
    V scaled = p * __safe_scale(p, &inverse);
    // Infinite components share the direction between them.
    if (isinf(dot(scaled, scaled))) {
        for (int i = 0; i < __components(p); i++)
            scaled[i] = isinf(p[i]) ? sign(p[i]) : 0.0f * p[i];
    }
    return fast_normalize(scaled);
}
