// Functions of a float's sign, exponent and mantissa. Denormals count as zero throughout the library.

bool __is_zero(float x) { return __fabs(x) < FLT_MIN; }

float __flush(float x) { return __is_zero(x) ? copysign(0.0f, x) : x; }

// Zero, infinity or NaN: the values without a mantissa and an exponent.
bool __is_special(float x) { return !isnormal(x); }

// x / 2^__exponent(x), in ±[1, 2). It takes two steps because 2^-127 is not a normal float.
float __mantissa(float x) { return x * __pow2(1 - __exponent(x)) * 0.5f; }

// The leading 12 bits of x, rounded (Veltkamp), so that the product of two such values is exact. The multiplication
// is exact too, which makes it harmless for a driver to fuse it with the addition.
float __high_half(float x) {
    float spread = x * 4096.0f + x;
    return spread - (spread - x);
}

float fabs(float x) { return __fabs(x); }

float copysign(float x, float y) { return __signbit(y) ? -__fabs(x) : __fabs(x); }

float frexp(float x, int *exponent) {
    *exponent = __is_special(x) ? 0 : __exponent(x) + 1;
    return __is_special(x) ? __flush(x) : __mantissa(x) * 0.5f;
}

// Three factors cover the whole distance between the largest float and zero.
float ldexp(float x, int n) {
    int total = clamp(n, -378, 381);
    int first = clamp(total, -126, 127);
    int second = clamp(total - first, -126, 127);
    return x * __pow2(first) * __pow2(second) * __pow2(total - first - second);
}

int ilogb(float x) {
    if (__is_zero(x))
        return FP_ILOGB0;
    if (isnan(x))
        return FP_ILOGBNAN;
    return isinf(x) ? INT_MAX : __exponent(x);
}

float logb(float x) {
    if (__is_zero(x))
        return -INFINITY;
    return isfinite(x) ? (float)__exponent(x) : __fabs(x);
}

float nan(uint code) { return NAN; }

half nan(ushort code) { return (half)NAN; }

// The encoding next to `from` in the direction of `to`. Neither is a NaN.
T __next_encoding(T from, T to) {
    T sign = (T)1 << (8 * sizeof(T) - 1);
    T from_size = from & (T)~sign, to_size = to & (T)~sign;
    if (from == to || (from_size == 0 && to_size == 0))
        return to;
    if (from_size == 0)
        return to - to_size + 1;
    return (from >= sign) == (to >= sign) && from_size < to_size ? from + 1 : from - 1;
}

float nextafter(float x, float y) {
    return isunordered(x, y) ? NAN : as_float(__next_encoding(as_uint(x), as_uint(y)));
}

half nextafter(half x, half y) {
    return isunordered((float)x, (float)y) ? (half)NAN : as_half(__next_encoding(as_ushort(x), as_ushort(y)));
}
