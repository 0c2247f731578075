// Rule 2: a buffer that is never written may be read anywhere, with or without `const`.

int peek(global int *p, int i) { return p[i]; }

kernel void anywhere(int n, global int *in, constant int *table, global int *out) {
    int i = get_global_id(0);
    global int *end = in + n;
    int sum = peek(in, n - 1 - i) + in[in[i]] + table[in[0] & 3] + end[-1];
    for (global int *p = in + i; p < end; p += 7)
        sum += *p;
    out[i] = sum + ((global uchar *)in)[4 * i];
}

// case:
// buffer: int in[101] = uniform(0, 101)
// buffer: int table[] = 1000, 2000, 3000, 4000
// buffer: int out[101]
// run: anywhere[101](101, in, table, out)

kernel void either_input(global int *a, global int *b, global int *out) {
    int i = get_global_id(0);
    global int *from = a[i] < 0 ? a : b;
    out[i] = from[i ^ 1];
}

// case:
// buffer: int a[100] = random
// buffer: int b[100] = random
// buffer: int out[100]
// run: either_input[100](a, b, out); either_input[100](out, out, a)
