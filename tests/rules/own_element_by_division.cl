// One id is taken apart into three coordinates, and put together again.

#define STORE out[(z * h + y) * w + x] = x + 100 * y + 10000 * z
#define ROWS_FIRST(T) T i = get_global_id(0), x = i % w, y = i / w % h, z = i / (w * h); STORE
#define SLICES_FIRST(T) T i = get_global_id(0), x = i % w, y = i % (w * h) / w, z = i / (w * h); STORE
#define BOTH(name, T, parameters, sizes) \
    kernel void name(parameters global int *out, global int *other) { \
        sizes; \
        { ROWS_FIRST(T); } \
        out = other; \
        { SLICES_FIRST(T); } \
    }
#define SIZES(T) T w, T h,

BOTH(ints, int, SIZES(int), )
BOTH(uints, uint, SIZES(uint), )
BOTH(mixed, size_t, SIZES(int), )
BOTH(odd, int, , const int w = 5; const int h = 3)
BOTH(powers, int, , const int w = 4; const int h = 8)

// case: w=5 h=3 | w=1 h=7 | w=8 h=1
// buffer: int a[w * h * 4]
// buffer: int b[w * h * 4]
// buffer: int c[w * h * 4]
// buffer: int d[w * h * 4]
// buffer: int e[w * h * 4]
// buffer: int f[w * h * 4]
// run: ints[w * h * 4](w, h, a, b); uints[w * h * 4](w, h, c, d); mixed[w * h * 4](w, h, e, f)

// case:
// buffer: int a[100]
// buffer: int b[100]
// buffer: int c[100]
// buffer: int d[100]
// run: odd[100](a, b); powers[100](c, d)

// The product wraps to 1, so the index is not the id.
// case:
// buffer: int a[100] = 0
// buffer: int b[100] = 0
// run: uints[10](641, 6700417, a, b)
// fails: overflows
// expect: a = 0
