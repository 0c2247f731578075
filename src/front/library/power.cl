// Powers and roots.

float sqrt(float x) { return __sqrt(x); }

// Mesa takes the instruction's result for positive, and so mishandles the -inf that -0 gives.
float rsqrt(float x) { return x == 0.0f ? 1.0f / x : __rsqrt(x); }

// sqrt(x) for x of moderate size or zero, to about half an ulp even where the GPU's own is a few ulp off.
float __precise_sqrt(float x) {
    float inverse = __rsqrt(__fmax(FLT_MIN, x));
    float root = x * inverse, high = __high_half(root);
    return high + (x - high * high) / (high + root + FLT_MIN);
}

float cbrt(float x) {
    int exponent = __exponent(x);
    int third = (exponent + 129) / 3 - 43;
    float m = __fabs(__mantissa(x)) * __pow2(exponent - 3 * third);
    // A parabola is within 2% on [1, 8], and each of Newton's steps squares the error.
    float root = 0.775f + m * (0.254f - m * 0.013f);
    for (int i = 0; i < 3; i++)
        root -= (root - m / (root * root)) * 0.33333334f;
    return __is_special(x) ? __flush(x) : (x < 0.0f ? -root : root) * __pow2(third);
}

float hypot(float x, float y) { return isinf(x) || isinf(y) ? INFINITY : length((float2)(x, y)); }

// Returns r such that x^(y + y_low) = 2^(n + r), for a positive normal x, with r in [0, 1] unless n is clamped.
//
// y log2(x) reaches 128 and is needed to 2^-21, which is more than a float holds. So its two large terms are exact
// products of 12-bit halves, and only the small third one is rounded. Whatever depends on y alone is kept apart,
// because it costs nothing when y is a kernel argument.
float __power_parts(float x, float y, float y_low, float lowest, float highest, float *n) {
    // Past 2^32, every x but 1 overflows or underflows.
    float bounded = __fmin(0x1p32f, __fmax(-0x1p32f, y));
    float y_high = __high_half(bounded), y_rest = bounded - y_high + y_low;
    // k = 2 y / ln 2.
    float k = bounded * (2.0f * M_LOG2E_F), k_high = __high_half(k);
    float k_rest = y_high * 0x1.716p1f - k_high + (y_rest * (2.0f * M_LOG2E_F) - y_high * 0x1.7135a8p-12f);

    // s = f / (2 + f). The remainder f - s_high (2 + f) is arranged so that its large terms are exact.
    float exponent;
    float f = __log_parts(x, &exponent);
    float inverse = 1.0f / (2.0f + f);
    float s_high = __high_half(f * inverse);
    float twice = s_high + s_high, gap = f - twice;
    float s_rest = (gap - twice * s_high - gap * s_high) * inverse;
    float s = s_high + s_rest;

    float first = y_high * exponent, second = k_high * s_high;
    float third = y_rest * exponent + k_rest * s_high + k * s_rest + 0.5f * k * s * __atanh_tail(s);
    *n = __fmin(__fmax(__floor(first + second + third), lowest), highest);
    return first - *n + second + third;
}

// x^(y + y_low) for any x that is not negative. 0^0, inf^0 and whatever involves a NaN give NaN.
float __power(float x, float y, float y_low) {
    if (__FAST)
        return native_powr(x, y);
    float n;
    float r = __power_parts(x, y, y_low, -126.0f, 127.0f, &n);
    if (x < FLT_MIN)
        return y > 0.0f ? 0.0f : y < 0.0f ? INFINITY : NAN;
    if (x > FLT_MAX)
        return y > 0.0f ? INFINITY : y < 0.0f ? 0.0f : NAN;
    // r is a little below zero when n was rounded up, and far below when the result underflows.
    return r < -0x1p-10f ? 0.0f : __exp2_series(r) * __pow2((int)n);
}

float pow(float x, float y) {
    if (__is_constant(y) && (y == 1.0f || y == 2.0f || y == 3.0f || y == 4.0f))
        return y == 1.0f ? x : y == 2.0f ? x * x : y == 3.0f ? x * x * x : (x * x) * (x * x);
    if (x == 1.0f || y == 0.0f)
        return 1.0f;
    if (x <= -FLT_MIN && x >= -FLT_MAX && !__is_whole(y))
        return NAN;
    float size = __power(__fabs(x), y, 0.0f);
    return __signbit(x) && __is_odd(y) ? -size : size;
}

float powr(float x, float y) {
    return x <= -FLT_MIN || (x == 1.0f && isinf(y)) ? NAN : __power(__fabs(x), y, 0.0f);
}

float pown(float x, int n) {
    float y = (float)n;
    if (n == 0 || (__is_constant(y) && n > 0 && n <= 4))
        return pow(x, y);
    float lost = (float)(n >> 12) * 4096.0f - y + (float)(n & 4095);
    float size = __power(__fabs(x), y, lost);
    return __signbit(x) && (n & 1) != 0 ? -size : size;
}

float rootn(float x, int n) {
    bool odd = (n & 1) != 0;
    if (n == 0 || (x <= -FLT_MIN && !odd))
        return NAN;
    float y = 1.0f / (float)n, high = __high_half(y);
    float size = __power(__fabs(x), y, (1.0f - high * (float)n) * y - (y - high));
    return __signbit(x) && odd ? -size : size;
}
