// Stores that have no owner that their address shows, or that are read back, are made by the host.
// level: extended

// case: rows=10 | rows=300
// buffer: int data[rows * 20] = index
// run: sums_in_place[rows](data, 20)
kernel void sums_in_place(global int *data, int w) {
    global int *row = data + w * get_global_id(0);
    for (int x = 1; x < w; x++)
        row[x] += row[x - 1];
}

// case: n=10 | n=260
// buffer: int out[n * n]
// run: squares[n](out)
kernel void squares(global int *out) {
    int i = get_global_id(0);
    out[i * i] = i;
}

// case:
// buffer: int in[1] = 3
// buffer: int out[10]
// run: histogram[1](in, out, 100)
kernel void histogram(global const int *in, global int *out, int n) {
    for (int i = 0; i < n; i++)
        out[(in[0] * i) % 10]++;
}
