// Rule 1 is about meaning. Each of these stores to the work-item's own element.

#define X get_global_id(0)
#define Y get_global_id(1)
#define AT(buffer, x, y) (*((buffer) + (x) + (y) * width))

typedef struct { int x, y; } Point;

int flatten(Point p, int width) { return p.x + width * p.y; }
void put(global int *p, int value) { *p = value; }
global int *row(global int *base, int width) { return &base[Y * width]; }

kernel void macro(int width, global int *out) { AT(out, X, Y) = X + 100 * Y; }
kernel void with_mad24(int width, global int *out) { out[mad24((int)Y, width, (int)X)] = X + 100 * Y; }
kernel void with_mul24(uint width, global int *out) { out[mul24((uint)Y, width) + X] = X + 100 * Y; }
kernel void helpers(int width, global int *out) { put(row(out, width) + X, X + 100 * Y); }
kernel void backwards(int width, global int *out) { (X + Y * width)[out] = X + 100 * Y; }
kernel void in_a_long(int width, global int *out) { out[(long)Y * width + (long)X] = X + 100 * Y; }
kernel void cancelling(int width, global int *out) { out[(Y + 1) * width + 2 * X - width - X] = X + 100 * Y; }
kernel void shifted_row(int width, global int *out) { out[(Y << 4) + X] = X + 100 * Y; }
kernel void computed_width(int width, global int *out) { out[Y * ((width + 3) / 4 * 4) + X] = X + 100 * Y; }

kernel void in_a_struct(int width, global int *out) {
    Point p = {X, Y};
    out[flatten(p, width)] = X + 100 * Y;
}

kernel void in_a_vector(int width, global int *out) {
    int2 p = (int2)(Y, X).yx;
    out[p.y * width + p.x] = X + 100 * Y;
}

kernel void in_an_array(int width, global int *out) {
    int id[2] = {X}, d = 1;
    id[d] = get_global_id(d);
    out[id[1] * width + id[0]] = X + 100 * Y;
}

kernel void stepped_pointer(int width, global int *out) {
    out += Y * width + 3;
    out += X;
    out--;
    out[-2] = X + 100 * Y;
}

kernel void same_on_both_paths(int width, global int *out) {
    int i;
    if (X & 1)
        i = Y * width + X;
    else
        i = X + width * Y;
    out[i] = X + 100 * Y;
}

kernel void through_bytes(int width, global int *out) {
    *(global int *)((global char *)out + sizeof(int) * (Y * width + X)) = X + 100 * Y;
}

kernel void dead_violation(int width, global int *out) {
    if (sizeof(int) == 2)
        out[0] = 0;
    out[Y * width + X] = X + 100 * Y;
}

// case: w=13 h=7
// buffer: int a[16 * h]
// buffer: int b[16 * h]
// buffer: int c[16 * h]
// buffer: int d[16 * h]
// buffer: int e[16 * h]
// buffer: int f[16 * h]
// buffer: int g[16 * h]
// buffer: int i[16 * h]
// run: macro[w, h](w, a); with_mad24[w, h](w, b); with_mul24[w, h](w, c); helpers[w, h](w, d)
// run: backwards[w, h](w, e); in_a_long[w, h](w, f); cancelling[w, h](w, g); shifted_row[w, h](w, i)

// case: w=13 h=7
// buffer: int a[16 * h]
// buffer: int b[16 * h]
// buffer: int c[16 * h]
// buffer: int d[16 * h]
// buffer: int e[16 * h]
// buffer: int f[16 * h]
// buffer: int g[16 * h]
// buffer: int i[16 * h]
// run: computed_width[w, h](w, a); in_a_struct[w, h](w, b); in_a_vector[w, h](w, c); in_an_array[w, h](w, d)
// run: stepped_pointer[w, h](w, e); same_on_both_paths[w, h](w, f); through_bytes[w, h](w, g)
// run: dead_violation[w, h](w, i)

kernel void either_buffer(global const int *in, global int *even, global int *odd) {
    (in[X] & 1 ? odd : even)[X] = in[X];
}

// case:
// buffer: int in[] = 1, 2, 4, 7
// buffer: int even[4] = 0
// buffer: int odd[4] = 0
// run: either_buffer[4](in, even, odd)
// expect: even = 0, 2, 4, 0
// expect: odd = 1, 0, 0, 7

kernel void vector_stores(global float *fours, global float *threes) {
    vstore4((float4)(0, 1, 2, 3) + 4 * X, X, fours);
    vstore3((float3)(0, 1, 2) + 3 * X, X, threes);
}

// case:
// buffer: float fours[4 * 7]
// buffer: float threes[3 * 7]
// run: vector_stores[7](fours, threes)
// expect: fours = index
// expect: threes = index
