// Pointers to private variables, buffers and tables, also when the object is chosen at run time.

constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
constant char *constant words[] = {"zero", "one", "two" "fold"};

void swap(int *a, int *b) {
    int old = *a;
    *a = *b;
    *b = old;
}

int *larger(int *a, int *b) { return *a > *b ? a : b; }

void count(int *total, int x) {
    if (total)
        *total += x;
}

kernel void private_objects(global const int *in, global int4 *out) {
    int i = get_global_id(0), a = in[i], b = 5, c = -a, total = 1;
    swap(&a, &b);
    *larger(&a, &b) += 100;
    int *three[] = {&a, &b, &c}, **which = &three[i % 3];
    **which *= 2;
    count(i & 1 ? &total : NULL, a);
    count(0, b);

    int even[2] = {1, a}, odd[2] = {0}, *from = even, *to = odd;
    for (int step = 0; step < i % 5; step++) {
        to[0] = from[1];
        to[1] = from[0] + from[1];
        int *old = from;
        from = to;
        to = old;
    }
    out[i] = (int4)(a + 1000 * (from == even), b, c + total, from[1]);
}

// case:
// buffer: int in[30] = uniform(-10, 20)
// buffer: int4 out[30]
// run: private_objects[30](in, out)

kernel void buffers(global const int *a, global const int *b, constant int *c, global int4 *out) {
    int i = get_global_id(0), sum = 0, length = 0;
    global const int *start = (i & 1 ? a : b) + i, *p;
    for (p = start + 3; p >= start && *p > -90; p--)
        sum += *p;
    for (constant char *letter = words[i % 3]; *letter; letter++)
        length++;
    constant int *table = i & 2 ? primes : c;
    global const char *bytes = (global const char *)a;
    int parts = bytes[i] + ((global const ushort *)(bytes + 2))[i] + 2[b];
    out[i] = (int4)(sum, 100 * (p - start) + length, table[i % 12] + primes[4], parts);
}

// case:
// buffer: int a[40] = uniform(-100, 100)
// buffer: int b[40] = uniform(-100, 100)
// buffer: int c[12] = index
// buffer: int4 out[36]
// run: buffers[36](a, b, c, out)
