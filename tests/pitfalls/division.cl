// GPUs divide with a reciprocal, so floor(41 / 41) can be 0.

kernel void divide(global const int *a, global const int *b, global int *quotient, global int *remainder) {
    int i = get_global_id(0);
    quotient[i] = a[i] / b[i];
    remainder[i] = a[i] % b[i];
}

// case:
// buffer: int a[] = 41, -7, 7, -7, 2147483647, -2147483648, -2147483648, 16777217, 0
// buffer: int b[] = 41, 2, -2, -2, 2147483647, 2147483647, 3, 16777216, -5
// buffer: int quotient[9]
// buffer: int remainder[9]
// run: divide[9](a, b, quotient, remainder)
// expect: quotient = 1, -3, -3, 3, 1, -1, -715827882, 1, 0
// expect: remainder = 0, -1, 1, -1, 0, -1, -2, 1, 0

// case: top=10 | top=70000 | top=2147483647
// buffer: int a[2000] = random
// buffer: int b[2000] = uniform(1, top)
// buffer: int quotient[2000]
// buffer: int remainder[2000]
// run: divide[2000](a, b, quotient, remainder)

// Narrow operands take another route, in one float each.
#define TABLE(name, T)                                                                       \
    kernel void name(global const T *values, global T *quotient, global T *remainder) {      \
        int x = get_global_id(0), y = get_global_id(1), i = y * get_global_size(0) + x;      \
        quotient[i] = values[x] / values[y + 1];                                             \
        remainder[i] = values[x] % values[y + 1];                                            \
    }
TABLE(int_table, int)
TABLE(short_table, short)

// case:
// buffer: int values[301] = index
// buffer: int quotient[301 * 300]
// buffer: int remainder[301 * 300]
// run: int_table[301, 300](values, quotient, remainder)

// case:
// buffer: short values[301] = index
// buffer: short quotient[301 * 300]
// buffer: short remainder[301 * 300]
// run: short_table[301, 300](values, quotient, remainder)

kernel void by_argument(int divisor, global int2 *out) {
    int i = get_global_id(0);
    out[i] = (int2)((i - 5000) / divisor, (i - 5000) % divisor);
}

// case: d=1 | d=41 | d=-47 | d=4999 | d=100000
// buffer: int2 out[10000]
// run: by_argument[10000](d, out)

kernel void by_constants(global const uint *in, global uint4 *out) {
    int i = get_global_id(0);
    out[i] = (uint4)(in[i] / 41, in[i] % 1000000007u, (int)in[i] / 8, (int)in[i] % -7);
}

// case:
// buffer: uint in[2000] = random
// buffer: uint4 out[2000]
// run: by_constants[2000](in, out)
