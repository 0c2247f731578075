// An index of more than 2^24 does not fit a float.

kernel void line(global int *out) {
    out[get_global_id(0)] = get_global_id(0);
}

// case:
// buffer: int out[16777219]
// run: line[16777219](out)
// expect: out = index

kernel void gather(global const uint *at, global const uchar *table, global uchar *out) {
    int i = get_global_id(0);
    out[i] = table[at[i]];
}

// case: n=40000003
// buffer: uint at[2000] = uniform(0, n)
// buffer: uchar table[n] = random
// buffer: uchar out[2000]
// run: gather[2000](at, table, out)

// case:
// buffer: int out[4000000]
// run: line[1001](out) offset[3998999]
// run: line[3998999](out)
// expect: out = index
