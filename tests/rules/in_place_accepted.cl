// Rule 3: a work-item may read its own output, store to it many times, or not at all.

kernel void many_stores(int n, global const int *in, global int *out) {
    int i = get_global_id(0);
    global int *mine = &out[i];
    if (*mine < 0)
        return;
    out[i] >>= 8;
    for (int k = 0; k < n; k++) {
        if (in[k] == (i & 7))
            continue;
        *mine += in[k];
        if (out[i] % 11 == 0)
            return;
    }
    (*mine)++;
}

// case: n=0 | n=1 | n=19
// buffer: int in[19] = uniform(0, 8)
// buffer: int out[301] = random
// run: many_stores[301](n, in, out)

kernel void swap(global float *a, global float *b) {
    int i = get_global_id(0);
    if (a[i] > b[i]) {
        float t = a[i];
        a[i] = b[i];
        b[i] = t;
    }
}

// case:
// buffer: float a[301] = random
// buffer: float b[301] = random
// run: swap[301](a, b)

kernel void lanes(global int4 *v) {
    int i = get_global_id(0);
    v[i].xw = v[i].wx;
    v[i].y = v[i].x ^ v[i].z;
    ((global uchar *)&v[i])[9] = 0xee;
}

// case:
// buffer: int4 v[301] = random
// run: lanes[301](v)

kernel void store_then_load(global const int *in, global uchar *low, global int *out) {
    int i = get_global_id(0);
    low[i] = in[i];
    out[i] = low[i];
}

// case:
// buffer: int in[] = 300, -1, 7
// buffer: uchar low[3]
// buffer: int out[3]
// run: store_then_load[3](in, low, out)
// expect: out = 44, 255, 7
