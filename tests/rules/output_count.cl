// Rule 5: at most eight buffers are written.

#define X get_global_id(0)
#define EIGHT global int *a, global int *b, global int *c, global int *d, \
              global int *e, global int *f, global int *g, global int *h
#define FILL_EIGHT(x) a[X] = x, b[X] = x + 1, c[X] = x + 2, d[X] = x + 3, \
                      e[X] = x + 4, f[X] = x + 5, g[X] = x + 6, h[X] = x + 7

void put(global int *p) {
    p[X] = 1; // error: eight output buffers
}

kernel void nine(EIGHT, global int *ninth) {
    FILL_EIGHT(1);
    ninth[X] = 1; // error: eight output buffers
}

kernel void ninth_in_a_helper(EIGHT, global int *ninth) {
    FILL_EIGHT(1);
    if (X == 3)
        put(ninth);
}

// Ten pointers lack `const`, and there are nine stores, but only eight buffers are written.
kernel void eight(global int *in, global int *unused, EIGHT) {
    FILL_EIGHT(in[X + 1]);
    a[X] *= 2;
}

// case: n=37
// buffer: int in[n + 1] = uniform(-1000, 1000)
// buffer: int a[n]
// buffer: int b[n]
// buffer: int c[n]
// buffer: int d[n]
// buffer: int e[n]
// buffer: int f[n]
// buffer: int g[n]
// buffer: int h[n]
// run: eight[n](in, in, a, b, c, d, e, f, g, h)
