// Division and the square root under -cl-fp32-correctly-rounded-divide-sqrt. They are done in integers, so the result
// is the nearest float however the GPU rounds.

// The 24 bits of a normal float's mantissa.
uint __mantissa_bits(float x) { return as_uint(x) & 0x7fffff | 0x800000; }

// The float nearest to digits * 2^(exponent - 24), where digits has 25 bits and leaves out less than one. Neither a
// quotient nor a root lies halfway between two floats, so the last bit alone decides.
float __from_digits(uint digits, int exponent) {
    int bits = (clamp(exponent, -127, 128) + 126 << 23) + (digits + 1 >> 1);
    return exponent > 127 ? INFINITY : exponent < -127 || bits < 0x800000 ? 0.0f : as_float(bits);
}

float __rounded_quotient(float x, float y) {
    if (__is_special(x) || __is_special(y))
        return __flush(x) / (__is_special(y) ? __flush(y) : copysign(1.0f, y));
    uint rest = __mantissa_bits(x), divisor = __mantissa_bits(y), digits = 0;
    bool is_below = rest < divisor;
    rest = (is_below ? 2 * rest : rest) - divisor;
    for (int step = 0; step < 3; step++) {
        digits = digits << 8 | (rest << 8) / divisor & 0xff;
        rest = (rest << 8) % divisor;
    }
    int exponent = __exponent(x) - __exponent(y) - is_below;
    // Just below the least normal float, the floats are twice as far apart as 24 bits can tell.
    digits |= exponent == -127 && digits == 0xfffffe;
    float size = __from_digits(digits | 0x1000000, exponent);
    return __signbit(x) != __signbit(y) ? -size : size;
}

// One bit of the root for every two of the mantissa.
float __rounded_root(float x) {
    if (__is_special(x) || x < 0.0f)
        return sqrt(x);
    int exponent = __exponent(x);
    uint mantissa = __mantissa_bits(x) << 1 + (exponent & 1), digits = 0, rest = 0;
    for (int step = 0; step < 25; step++) {
        rest = 4 * rest + (step <= 12 ? mantissa >> 24 - 2 * step & 3 : 0);
        bool fits = rest > 4 * digits;
        rest = (fits ? rest - 4 * digits - 1 : rest) & 0x3ffffff;
        digits = 2 * digits + fits;
    }
    return __from_digits(digits, exponent >> 1);
}
