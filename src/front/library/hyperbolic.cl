// Hyperbolic functions and their inverses.

// e^|x| / 2, which is finite a little further than e^|x| is.
float __half_exp(float x) {
    int n;
    float p = __exp_parts(__fabs(x), &n);
    return (2.0f + 2.0f * p) * __pow2(n - 2);
}

float sinh(float x) {
    // On ±1, within 2.6e-8 of its value.
    float z = x * x;
    float series = x + x * z * (0.16666718f + z * (0.008330223f + z * 2.0376634e-4f));
    float grown = __half_exp(x), size = grown - 0.25f / grown;
    return z < 1.0f ? series : x < 0.0f ? -size : size;
}

float cosh(float x) {
    float grown = __half_exp(x);
    return grown + 0.25f / grown;
}

float tanh(float x) {
    // On ±0.8, within 6.5e-8 of its value.
    float z = x * x;
    float tail = -0.05317601f + z * (0.019190231f - z * 0.0044105626f);
    float series = x * (1.0f + z * (-0.33332866f + z * (0.13322759f + z * tail)));
    float size = 1.0f - 2.0f / (exp(2.0f * __fabs(x)) + 1.0f);
    return z < 0.64f ? series : x < 0.0f ? -size : size;
}

// ln(1 + excess), or ln(2 x) where x is so large that asinh and acosh both equal that, and `excess` may overflow.
float __inverse_hyperbolic(float x, float excess) {
    bool large = x > 0x1p12f;
    return log1p(large ? x - 1.0f : excess) + (large ? M_LN2_F : 0.0f);
}

float asinh(float x) {
    float size = __fabs(x), square = x * x;
    return copysign(__inverse_hyperbolic(size, size + square / (1.0f + __precise_sqrt(1.0f + square))), x);
}

float acosh(float x) {
    float t = x - 1.0f;
    return x < 1.0f ? NAN : __inverse_hyperbolic(x, t + __precise_sqrt(2.0f * t + t * t));
}

float atanh(float x) {
    // 2 |x| / (1 - |x|), with as little as possible of it going through the division.
    float size = __fabs(x), twice = size + size;
    return size > 1.0f ? NAN : copysign(0.5f * log1p(twice + twice * size / (1.0f - size)), x);
}
