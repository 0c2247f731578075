// What Clang takes beyond C99.

#define LARGER(a, b) ({ __typeof__(a) left = (a); __auto_type right = (b); left > right ? left : right; })
#define KIND(x) _Generic((x), int: 1, float: 2, uint4: 3, global int *: 4, default: 5)
#define unlikely(x) __builtin_expect(!!(x), 0)

typedef struct {
    char tag;
    _Alignas(16) int values[3];
    struct {
        short a, b;
    } pairs[2];
    _Static_assert(sizeof(short) == 2, "in a struct");
    int rest[0];
} Record;

typedef int pair __attribute__((ext_vector_type(2)));

_Static_assert(__builtin_offsetof(Record, pairs[1].b) == 34 && sizeof(Record) == 48, "layout");

#if !__has_builtin(__builtin_clz) || __has_builtin(__builtin_none) || !__has_attribute(packed) || __has_include("none.h")
#error wrong answer
#endif

constant short ranged[12] = {[1 ... 4] = 7, 8, [3] = 1, [9 ... 11] = -2};

int größe(int 長さ) {
    switch (長さ) {
    case -100 ... -5:
        return 1;
    case -4 ... 3:
    case 10:
        return 2;
    case 11 ... INT_MAX:
        return 3;
    }
    return 0;
}

int leaves_early(int x) {
    int sum = 0;
    for (int j = 0; j < 4; j++)
        sum += ({
            if (sum > x)
                return -sum;
            int k = 0;
        again:
            if (++k < j)
                goto again;
            k + 2;
        });
    return sum;
}

// case: n=41
// buffer: int16 out[n]
// run: grammar[n](out)
kernel void grammar(global int16 *out) {
    int x = get_global_id(0) - 20, y = x, z = x & 3;
    _Static_assert(__builtin_types_compatible_p(__typeof__(x + 1u), uint), "in a block");
    int larger = LARGER(y++, LARGER(3, -x));
    int first = z-- ?: 77;
    __extension__ pair rows<:3:> = <%[0 ... 2] = x%>;
    _Bool is_odd = x & 1;
    int counted = __COUNTER__;
    out[get_global_id(0)] = (int16)(
        larger, y, first, z, KIND(x) + 10 * KIND(1.0f) + 100 * KIND((uint4)0) + 1000 * KIND((global int *)out) + 10000 * KIND(0L),
        gr\u00f6ße(x), leaves_early(x), ranged[abs(x) % 12], rows[abs(x) % 3].y, unlikely(x > 3) ? 5 : 6,
        __builtin_choose_expr(sizeof(x) == 4, x, 1.5f), is_odd, 'ab' + '\e', __COUNTER__ - counted, sizeof(__FUNCTION__) + 100 * sizeof("\u20ac\u00e9\\u00e9"),
        __builtin_constant_p(3 * 4));
}

// case: n=50
// buffer: uint in[n] = random
// buffer: uint16 out[n]
// run: bits[n](in, out)
kernel void bits(global const uint *in, global uint16 *out) {
    int i = get_global_id(0);
    uint x = in[i], sparse = (x >> i % 32 | 1) << i % 7 | 1u << i % 32;
    ulong wide = (ulong)(x | 1) << i % 33;
    __builtin_assume(sparse != 0);
    __builtin_prefetch((void *)&x);
    if (sparse == 0)
        __builtin_unreachable();
    out[i] = (uint16)(__builtin_clz(sparse), __builtin_ctz(sparse), __builtin_ffs(x & 0xf0), __builtin_popcount(x),
                      __builtin_parity(x), __builtin_clzl(wide), __builtin_ctzll(wide), __builtin_popcountl(wide),
                      __builtin_bswap16(x), __builtin_bswap32(x), __builtin_bswap64(wide) >> 12,
                      __builtin_bitreverse32(x), __builtin_bitreverse8(x), __builtin_rotateleft32(x, i),
                      __builtin_rotateright16(x, i), __builtin_abs((short)x));
}

// case: n=30
// buffer: float4 in[n] = uniform(-9, 9)
// buffer: float16 out[n]
// run: vectors[n](in, out)
kernel void vectors(global const float4 *in, global float16 *out) {
    int i = get_global_id(0);
    float4 v = in[i];
    int4 whole = __builtin_convertvector(v, int4);
    float copied[4];
    uint filled[2] = {1, 2};
    __builtin_memcpy(copied, &v, sizeof v);
    __builtin_memset((char *)filled + 2, i, 4);
    out[i] = (float16)(__builtin_shufflevector(v, -v, 7, 0, 5, 2), convert_float4(whole), copied[i & 3],
                       filled[0] >> 8, filled[1], __builtin_fabsf(v.x), __builtin_floorf(v.y), __builtin_fmaxf(v.z, 1),
                       __builtin_astype(v.w, int) >> 20, v.x < __builtin_inff());
}
