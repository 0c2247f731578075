// The conversions that the front end does not build itself. A mode is 0 for rounding to nearest even, 1 towards
// zero, 2 towards +inf and 3 towards -inf.

// Whether a directed mode rounds an inexact value of this sign away from zero.
bool __rounds_away(int mode, bool negative) { return mode == (negative ? 3 : 2); }

// The float for ±size.
float __size_to_float(ulong size, bool negative, int mode) {
    int shift = max(__bit_length(size) - 24, 0);
    uint kept = size >> shift;
    ulong unit = (ulong)1 << shift, twice_rest = 2 * (size - ((ulong)kept << shift));
    bool up = mode == 0 ? twice_rest + (kept & 1) > unit : twice_rest != 0 && __rounds_away(mode, negative);
    float rounded = (float)(kept + (up ? 1 : 0)) * __pow2(shift);
    return negative ? -rounded : rounded;
}

// The first branch of these two is all that remains for a value that is known to fit 32 bits.
float __long_to_float(long x, int mode) {
    if (mode == 0 && x >= INT_MIN && x <= INT_MAX)
        return (float)(int)x;
    return __size_to_float(abs(x), x < 0, mode);
}

float __ulong_to_float(ulong x, int mode) {
    if (mode == 0 && x <= UINT_MAX)
        return (float)(uint)x;
    return __size_to_float(x, false, mode);
}

ulong __float_to_ulong(float x) {
    float size = clamp(x, 0.0f, 0x1.fffffep63f);
    float high = __floor(size * 0x1p-32f);
    return x >= 0x1p64f ? ULONG_MAX : upsample((uint)high, (uint)(size - high * 0x1p32f));
}

long __float_to_long(float x) {
    ulong size = __float_to_ulong(__fabs(x));
    return x < 0.0f ? (long)(0 - min(size, (ulong)LONG_MIN)) : (long)min(size, (ulong)LONG_MAX);
}

ushort __float_to_half(float x, int mode) {
    bool negative = __signbit(x), away = __rounds_away(mode, negative);
    float size = __fmin(__fabs(x), 65536.0f);
    int exponent = __exponent(__fmax(size, 0x1p-14f));
    // In units of the last place. A mantissa that rounds up to 2048 carries into the exponent by itself.
    float units = size * __pow2(10 - exponent);
    float rounded = mode == 0 ? __rint(units) : away ? ceil(units) : __floor(units);
    int bits = (exponent + 14) * 1024 + (int)__fmin(rounded, 2048.0f);
    int limit = mode == 0 || away || isinf(x) ? 0x7c00 : 0x7bff;
    return (isnan(x) ? 0x7e00 : min(bits, limit)) + (negative ? 0x8000 : 0);
}
