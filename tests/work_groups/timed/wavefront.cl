// The scores of aligning pairs of 32 letters, one anti-diagonal at a time.
// level: extended

kernel void align(global const uchar *a, global const uchar *b, global int *scores) {
    local int table[33][33];
    int l = get_local_id(0), first = 32 * get_group_id(0), letter = b[first + l];
    table[l + 1][0] = table[0][l + 1] = -(l + 1);
    if (l == 0)
        table[0][0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 0; d < 63; d++) {
        int y = d - l;
        if (y >= 0 && y < 32) {
            int paired = table[y][l] + (a[first + y] == letter ? 2 : -1);
            table[y + 1][l + 1] = max(paired, max(table[y + 1][l], table[y][l + 1]) - 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int y = 0; y < 32; y++)
        scores[32 * (first + y) + l] = table[y + 1][l + 1];
}

// case: pairs=9
// bench: pairs=512 | pairs=5120
// buffer: uchar a[32 * pairs] = uniform(0, 4)
// buffer: uchar b[32 * pairs] = uniform(0, 4)
// buffer: int scores[1024 * pairs]
// run: align[32 * pairs](a, b, scores) local[32]
