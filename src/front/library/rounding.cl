// Rounding to whole numbers, and splitting into whole and fractional parts.

float floor(float x) { return __floor(x); }

float ceil(float x) { return -__floor(-x); }

float trunc(float x) { return __trunc(x); }

float rint(float x) { return __rint(x); }

float round(float x) {
    float whole = __trunc(x);
    return __fabs(x - whole) >= 0.5f ? whole + (x < 0.0f ? -1.0f : 1.0f) : whole;
}

// A whole number near x, for range reductions: cheaper than rint, and careless about ties.
float __nearest(float x) { return __floor(x + 0.5f); }

bool __is_whole(float x) { return __floor(x) == x; }

bool __is_odd(float x) { return x - 2.0f * __floor(0.5f * x) == 1.0f; }

// x - floor(x) rounds to 1 for a tiny negative x; `limit` is the type's last value below 1.
float __fraction(float x, float limit) {
    if (isinf(x))
        return x < 0.0f ? -0.0f : 0.0f;
    return x == 0.0f ? x : __fmin(limit, x - __floor(x));
}

float fract(float x, float *whole) {
    *whole = __floor(x);
    return __fraction(x, 0x1.fffffep-1f);
}

half fract(half x, half *whole) {
    *whole = (half)__floor((float)x);
    return (half)__fraction((float)x, 0x1.ffcp-1f);
}

float modf(float x, float *whole) {
    *whole = __trunc(x);
    return copysign(isinf(x) ? 0.0f : x - __trunc(x), x);
}
