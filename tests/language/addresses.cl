// Pointers as integers. No result depends on where a buffer lies.

// case: n=37
// buffer: int a[n + 8] = random
// buffer: int b[n + 8] = random
// buffer: int8 out[n]
// run: casts[n](a, b, out)
kernel void casts(global const int *a, global const int *b, global int8 *out) {
    int i = get_global_id(0);
    uintptr_t first = (uintptr_t)(a + i), second = (ulong)b + 4 * i;
    global const int *aligned = (global const int *)((first + 15) & ~(uintptr_t)15);
    global const int *either = (global const int *)(a[i] & 1 ? first : second);
    global const int *none = (global const int *)(i & 1 ? first : 0);
    *(global int8 *)((uintptr_t)out + i * sizeof *out) =
        (int8)(first & 15, first - (size_t)a, *(global const int *)(second + 8), *aligned, aligned - a, either[1],
               none ? *none : -1, *(global const int *)(first + ((uintptr_t)b - (uintptr_t)a)));
}

// An address goes round a loop, and is used before the place where it is taken.
// case: n=21
// buffer: int a[n] = random
// buffer: int b[n] = random
// buffer: int out[n]
// run: carried[n](a, b, out)
kernel void carried(global const int *a, global const int *b, global int *out) {
    int i = get_global_id(0), sum = 0;
    uintptr_t at = (uintptr_t)(a + i);
    for (int j = 0; j < (i & 3) + 1; j++) {
        sum = 3 * sum + *(global const int *)at;
        at = (uintptr_t)(b + j);
    }
    out[i] = sum;
}

constant short table[12] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};

// case: n=24
// buffer: int4 out[n]
// run: variables[n](out)
kernel void variables(global int4 *out) {
    int i = get_global_id(0);
    int4 row = (int4)(1, 2, 3, 4) * i;
    int other[3] = {7, 8, 9};
    size_t at = i & 4 ? (size_t)&row + 4 * (i & 3) : (size_t)other + 4 * (i % 3);
    *(int *)at += 100;
    out[i] = (int4)(row.x + row.y + 2 * row.z + 3 * row.w, other[0] + 2 * other[1] + 3 * other[2], (size_t)&row % 16,
                    *(constant short *)((size_t)table + 2 * (i % 12)));
}

// case: n=9
// buffer: int a[n] = random
// buffer: int b[n] = random
// buffer: int4 same[n]
// buffer: int4 apart[n]
// run: compare[n](a, a, same)
// run: compare[n](a, b, apart)
kernel void compare(global const int *a, global const int *b, global int4 *out) {
    int i = get_global_id(0), n = get_global_size(0);
    bool overlaps = a < b + n && b < a + n;
    global const int *either = i & 1 ? a : b;
    out[i] = (int4)(a + i == b + 2, overlaps, overlaps ? (a + i) - b : -1, either == a);
}

// case: n=9
// buffer: int a[n] = random
// buffer: int b[n] = random
// buffer: int4 out[n]
// run: tagged[n](a, b, out)
kernel void tagged(global const int *a, global const int *b, global int4 *out) {
    int i = get_global_id(0);
    struct {
        bool is_pointer;
        union {
            global const int *pointer;
            size_t address;
            float number;
        };
    } first = {true, {a + i}}, second = first;
    second.address += 4 * (i < 8);
    if (i & 1)
        first.pointer = b + i;
    out[i] = (int4)(*first.pointer, *second.pointer, first.address & 15, second.pointer - a);
}
