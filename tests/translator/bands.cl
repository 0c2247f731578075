// Launches that are long enough for a fragment to take several rows. The heights leave a short last band.

kernel void product(int rows, int inner, int columns, global const int *a, global const int *b, global int *c) {
    int column = get_global_id(0), row = get_global_id(1);
    if (row >= rows || column >= columns)
        return;
    int sum = c[row * columns + column];
    for (int k = 0; k < inner; k++)
        sum += a[row * inner + k] * b[k * columns + column];
    c[row * columns + column] = sum;
}

// case: m=131 k=66 n=129 | m=128 k=64 n=132
// buffer: int a[m * k] = uniform(-100, 100)
// buffer: int b[k * n] = uniform(-100, 100)
// buffer: int c[m * n + 300] = index
// run: product[136, 136](m, k, n, a, b, c)

// The lanes of a fragment leave the loop at different times, and there are two outputs.
kernel void first_above(int count, global const float *levels, global const float *in, global int *where,
                        global float *level) {
    int i = get_global_id(0), k = 0;
    while (k < count - 1 && levels[k] <= in[i])
        k++;
    where[i] = k;
    level[i] = levels[k];
}

// case:
// buffer: float levels[40] = uniform(0, 1)
// buffer: float in[30011] = uniform(0, 1)
// buffer: int where[30011]
// buffer: float level[30011]
// run: first_above[30011](40, levels, in, where, level)
