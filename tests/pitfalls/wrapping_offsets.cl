// An index may be small while its terms are not. In bytes they wrap round 2^32, and the sum is still right.

constant int squares[] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121};

kernel void look_up(int base, int w, global const int *key, global const int *table, global const int4 *wide,
                    global int8 *out) {
    int x = get_global_id(0), y = get_global_id(1), sum = 0, own[12];
    struct { int a, b, c; } records[12];
    for (int k = 0; k < 12; k++) {
        own[k] = table[k];
        records[k].a = records[k].c = 0;
        records[k].b = table[2 * k];
    }
    int time = key[y] + base;
    for (int t = base; t < time; t++)
        sum += table[t - base];
    out[y * w + x] = (int8)(sum, table[key[5 + y] - base], table[(key[5 + y] - base) * w + x], wide[key[5 + y] - base].y,
                            squares[key[5 + y] - base], own[key[5 + y] - base], records[key[5 + y] - base].b,
                            table[(clamp(key[5 + y], base, base + 9) - base) * w + x]);
}

kernel void add_base(int base, global int *key) {
    int i = get_global_id(0);
    key[i] = i * 7 % 12 + (i < 5 ? 0 : base);
}

// case: base=1700000000 w=37 | base=20240101 w=640 | base=1073741824 w=64
// buffer: int key[10]
// buffer: int table[12 * w] = uniform(-1000, 1000)
// buffer: int4 wide[12] = random
// buffer: int8 out[5 * w]
// run: add_base[10](base, key); look_up[w, 5](base, w, key, table, wide, out)

// 3 * 0xaaaaaaab is 1.
kernel void multiplied(global const uint *key, global const int *table, global int2 *out) {
    int i = get_global_id(0), own[4] = {10, 11, 12, 13};
    out[i] = (int2)(table[key[i] * 3u], own[key[i] * 3u]);
}

// case:
// buffer: uint key[] = 0xaaaaaaab, 0x55555556, 1
// buffer: int table[100] = index
// buffer: int2 out[3]
// run: multiplied[3](key, table, out)
// expect: out = 1, 11, 2, 12, 3, 13
