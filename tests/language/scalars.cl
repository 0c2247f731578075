// C's literals, promotions and conversions.

kernel void literals(global long16 *out) {
    const int length = 2 + 3;
    char text[] = "a\tb\x41\101\0z";
    out[get_global_id(0)] = (long16)(
        0x80000000 >> 31, -2147483648 >> 31, sizeof(2147483648) + sizeof(0xffffffff), 017 + 0XaBu, -1 < 0u, -1L < 0u,
        '\377', '\'' + '\n', sizeof text + text[3] + text[4], 0xffffffffffffffff / 3, as_int(0x1.8p-1f),
        as_int(0x1.0000010000000000001p0f), as_int(1.00000005960464477539062501f), as_int(.5e+1f),
        sizeof(long3) + vec_step(char3), sizeof(int[7]) * length);
}

// case:
// buffer: long16 out[1]
// run: literals[1](out)

kernel void promotions(global const char *c, global const ushort *s, global const uint *u, global long16 *out) {
    int i = get_global_id(0);
    char a = c[i], old = a;
    uchar b = a;
    short narrow = s[i];
    bool truth = b & 0x80, sticky = truth;
    old *= 3;
    b >>= 1;
    b -= 200;
    narrow /= -3;
    sticky += 2;
    out[i] = (long16)(a + b, ~b, -s[i], a < u[i], a / 7u, a % 7, (long)u[i] * a, u[i] * a, old++, narrow,
                      truth + sticky, a << (b & 15), (ulong)a >> (b & 63), u[i] >> b, (char)(u[i] >> 3),
                      a > 0 ? a : u[i]);
}

// case:
// buffer: char c[64] = random
// buffer: ushort s[64] = random
// buffer: uint u[64] = random
// buffer: long16 out[64]
// run: promotions[64](c, s, u, out)

kernel void with_floats(global const float *x, global const long *n, global float8 *out) {
    int i = get_global_id(0), scaled = i;
    scaled *= 2.5f;
    float step = x[i];
    step++;
    out[i] = (float8)((int)x[i], (char)x[i], (long)(x[i] * 1e12f), n[i], (ulong)n[i], (uint)n[i], scaled + !x[i], step);
}

// case:
// buffer: float x[32] = uniform(-100, 100)
// buffer: long n[32] = random
// buffer: float8 out[32]
// run: with_floats[32](x, n, out)
