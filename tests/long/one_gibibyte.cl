kernel void line(global uint *out) {
    out[get_global_id(0)] = get_global_id(0);
}

kernel void reverse(uint n, global const uint *in, global uint *out) {
    uint i = get_global_id(0);
    out[i] = (n - 1) - in[n - 1 - i];
}

// case: n=268435456
// buffer: uint first[n]
// buffer: uint second[n]
// run: line[n](first); reverse[n](n, first, second)
// expect: second = index

kernel void gather(global const uint *at, global const uchar *table, global uchar *out) {
    int i = get_global_id(0);
    out[i] = table[at[i]];
}

// case: n=1073741824
// buffer: uint at[10000] = uniform(0, n)
// buffer: uchar table[n] = random
// buffer: uchar out[10000]
// run: gather[10000](at, table, out)
