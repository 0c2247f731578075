// Vector literals, swizzles and operators, and the built-ins that only move lanes.

kernel void swizzles(global const int8 *in, global int16 *out) {
    int i = get_global_id(0);
    int8 v = in[i];
    int16 w = (int16)(v.s7654, v.lo.wx, 1, (int)2.5f, (int4)(i), v.odd);
    w.even.hi.yx = v.S01;
    w.sFa += v.hi.even;
    int3 three = v.s246;
    three.zx = three.lo;
    w.s345 = three + (int3)(1, 2, 3).zzy;
    w[i & 15] = v[i & 7] + (v + 1)[3];
    out[i] = w++;
}

// case:
// buffer: int8 in[16] = uniform(-1000, 1000)
// buffer: int16 out[16]
// run: swizzles[16](in, out)

kernel void narrow(global const char2 *c, global const uchar2 *u, global char16 *out) {
    int i = get_global_id(0);
    char2 a = c[i], b = c[i + 1];
    out[i] = (char16)(a * b + (char)3, a >> b, as_char2(u[i] << u[i + 1]), as_char2(u[i] / (uchar)7 - ~u[i + 1]), -a,
                      (u[i] > u[i + 1]) ^ !a, a ? b : (char)5, (a && b) + (a < b || (char2)(0)));
}

// case:
// buffer: char2 c[65] = random
// buffer: uchar2 u[65] = random
// buffer: char16 out[64]
// run: narrow[64](c, u, out)

kernel void lanes(global const float *x, global const uint4 *masks, global float16 *out) {
    int i = get_global_id(0);
    float4 a = vload4(i, x), b = (float4)(vload3(i, x + 1), 2);
    uint4 mask = masks[i];
    float2 picked = shuffle(a, mask.lo);
    float tests = any(a < b) + 2 * all(a > -0.9f) + 4 * any((int)mask.x) + select(8, 16, i & 1) + ((int2)true).x;
    out[i] = (float16)(shuffle2(a, b, mask), select(a, b, mask), a < b ? a * 2 : 1 - b, picked, tests, (a == a).z);
}

// case:
// buffer: float x[68] = uniform(-1, 1)
// buffer: uint4 masks[16] = random
// buffer: float16 out[16]
// run: lanes[16](x, masks, out)

kernel void stores(global const short *in, global short *triples, global float4 *parts) {
    int i = get_global_id(0);
    vstore3(vload3(i, in).zyx, i, triples);
    parts[i].wy = convert_float2(vload2(0, in + i));
}

// case:
// buffer: short in[21] = random
// buffer: short triples[21]
// buffer: float4 parts[7] = index
// run: stores[7](in, triples, parts)
