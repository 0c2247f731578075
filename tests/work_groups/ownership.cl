// Race-free stores whose owner takes more than an affine index to find.
// level: extended

// case: n=300 m=17 | n=20 m=40
// buffer: int x[m] = uniform(-1000, 1000)
// buffer: int out[n] = uniform(-1000, 1000)
// run: shifted_sums[n + 4](x, out, n, m)
kernel void shifted_sums(global const int *x, global int *out, int n, int m) {
    int i = get_global_id(0) + 1;
    if (i < n)
        for (int k = 0; k < m; k++)
            out[i] += x[k];
}

// case: w=21 h=15 m=17
// buffer: int x[m] = uniform(-1000, 1000)
// buffer: int out[w * h] = uniform(-1000, 1000)
// run: shifted_sums_in_rows[24, 16](x, out, w, h, m)
kernel void shifted_sums_in_rows(global const int *x, global int *out, int w, int h, int m) {
    int i = get_global_id(0) + 1, j = get_global_id(1) + 1;
    if (i < w && j < h)
        for (int k = 0; k < m; k++)
            out[j * w + i] += x[k];
}

// case: n=100 across=32 rows=9 | n=1000 across=7 rows=3 | n=5 across=32 rows=9
// buffer: int out[n * rows]
// run: strides_that_do_not_divide[across, rows](out, n)
kernel void strides_that_do_not_divide(global int *out, int n) {
    for (int j = get_global_id(0); j < n; j += get_global_size(0))
        out[get_global_id(1) * n + j] = j;
}

// case: n=300 top=7 | n=300 top=6 | n=4 top=100
// buffer: int x[n] = uniform(0, top)
// buffer: int changed[1] = 0
// run: raise_a_flag[n](x, changed)
kernel void raise_a_flag(global const int *x, global int *changed) {
    if (x[get_global_id(0)] > 5)
        *changed = 1;
}

// case: n=320
// buffer: int x[n] = random
// buffer: int out[3]
// run: one_work_item_stores[n](x, out) local[16]
kernel void one_work_item_stores(global const int *x, global int *out) {
    int v = x[get_global_id(0)];
    if (get_group_id(0) == 1 && get_local_id(0) == 0)
        out[0] = v;
    if (v == x[77])
        out[1] = get_global_id(0);
}

// case: n=320
// buffer: int x[n] = random
// buffer: int out[n / 4]
// run: several_store_one_value[n](x, out)
kernel void several_store_one_value(global const int *x, global int *out) {
    int i = get_global_id(0);
    out[i / 4] = x[i & ~3];
}

// case: n=2403 range=288 | n=1152 range=288 | n=9 range=4
// buffer: int out[n]
// run: vectors_then_a_tail[range](out, n)
kernel void vectors_then_a_tail(global int *out, int n) {
    int j, state = get_global_id(0);
    for (j = 4 * get_global_id(0); j + 4 <= n; j += 4 * get_global_size(0)) {
        state = state * 5 + 1;
        vstore4(state + (int4)(0, 1000, 2000, 3000), 0, out + j);
    }
    if (j < n)
        out[j] = -state;
    if (j + 1 < n)
        out[j + 1] = -2 * state;
}

// case: n=512 | n=16
// buffer: int a[n] = random
// run: swap_with_a_partner[n](a, 8); swap_with_a_partner[n](a, 1); swap_with_a_partner[n](a, 7)
kernel void swap_with_a_partner(global int *a, int j) {
    int i = get_global_id(0), p = i ^ j;
    if (p > i && a[i] > a[p]) {
        int larger = a[i];
        a[i] = a[p];
        a[p] = larger;
    }
}

// case: w=260 n=20 | w=3 n=100
// buffer: int out[w * n] = uniform(-1000, 1000)
// run: sums_down_columns[w](out, w, n)
kernel void sums_down_columns(global int *out, int w, int n) {
    int i = get_global_id(0);
    for (int j = 1; j < n; j++)
        out[j * w + i] += out[(j - 1) * w + i];
}

// case: rows=260 w=19
// buffer: short data[rows * w] = random
// run: insertion_sort[rows](data, w)
kernel void insertion_sort(global short *data, int w) {
    global short *row = data + w * get_global_id(0);
    for (int k = 1; k < w; k++) {
        short key = row[k];
        int at = k;
        for (; at > 0 && row[at - 1] > key; at--)
            row[at] = row[at - 1];
        row[at] = key;
    }
}
