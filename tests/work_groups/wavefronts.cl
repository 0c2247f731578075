// Many barrier intervals, each of which needs the one before.
// level: extended

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

// An alignment's scores, one anti-diagonal at a time.
// case: pairs=1 | pairs=36
// buffer: uchar a[8 * pairs] = uniform(0, 4)
// buffer: uchar b[8 * pairs] = uniform(0, 4)
// buffer: int scores[64 * pairs]
// run: align[8 * pairs](a, b, scores, 1) local[8]
#define SCORE(y, x) max(table[y - 1][x - 1] + gains[y - 1][x - 1], max(table[y][x - 1], table[y - 1][x]) - penalty)
kernel void align(global const uchar *a, global const uchar *b, global int *scores, int penalty) {
    local int table[9][9], gains[8][8];
    int l = get_local_id(0), first = 8 * get_group_id(0);
    if (l == 0)
        table[0][0] = 0;
    for (int y = 0; y < 8; y++)
        gains[y][l] = a[first + y] == b[first + l] ? 2 : -1;
    table[l + 1][0] = table[0][l + 1] = -penalty * (l + 1);
    WAIT;
    for (int d = 0; d < 8; d++) {
        if (l <= d) {
            int x = l + 1, y = d - l + 1;
            table[y][x] = SCORE(y, x);
        }
        WAIT;
    }
    for (int d = 6; d >= 0; d--) {
        if (l <= d) {
            int x = l + 8 - d, y = 8 - l;
            table[y][x] = SCORE(y, x);
        }
        WAIT;
    }
    for (int y = 0; y < 8; y++)
        scores[8 * (first + y) + l] = table[y + 1][l + 1];
}

// The cheapest path down a grid. The part of a group that is right shrinks with each row, so groups overlap.
// case: w=200 rows=3 groups=8 | w=200 rows=6 groups=10
// buffer: uchar costs[w * rows] = uniform(0, 10)
// buffer: int start[w] = uniform(0, 10)
// buffer: int out[w]
// run: paths[32 * groups](costs, start, out, w, rows) local[32]
kernel void paths(global const uchar *costs, global const int *start, global int *out, int w, int rows) {
    local int before[32], after[32];
    int l = get_local_id(0), x = (32 - 2 * rows) * get_group_id(0) - rows + l;
    int left = x > 0 ? l - 1 : l, right = x < w - 1 ? l + 1 : l;
    bool is_inside = x >= 0 && x < w, is_computed = false;
    if (is_inside)
        before[l] = start[x];
    WAIT;
    for (int row = 0; row < rows; row++) {
        is_computed = is_inside && l > row && l < 31 - row;
        if (is_computed)
            after[l] = min(before[l], min(before[left], before[right])) + costs[row * w + x];
        WAIT;
        if (row == rows - 1)
            break;
        if (is_computed)
            before[l] = after[l];
        WAIT;
    }
    if (is_computed)
        out[x] = after[l];
}

// A binomial tree in fixed point: 250 intervals.
// case: options=3 steps=125 | options=1 steps=4
// buffer: int strikes[options] = uniform(1000, 9000)
// buffer: int prices[options]
// run: binomial[options * (steps + 1)](strikes, prices, local(4 * steps + 4), local(4 * steps), steps) local[steps + 1]
kernel void binomial(global const int *strikes, global int *prices, local int *a, local int *b, int steps) {
    int l = get_local_id(0);
    a[l] = max(l * l * 3 - strikes[get_group_id(0)], l);
    WAIT;
    for (int nodes = steps; nodes > 0; nodes--) {
        if (l < nodes)
            b[l] = (7 * a[l] + 9 * a[l + 1]) >> 4;
        WAIT;
        if (l < nodes)
            a[l] = b[l];
        WAIT;
    }
    if (l == 0)
        prices[get_group_id(0)] = a[0];
}

// case: graphs=8
// buffer: ushort lengths[36 * graphs] = uniform(1, 100)
// run: all_shortest_paths[6, 6 * graphs](lengths) local[6, 6]
kernel void all_shortest_paths(global ushort *lengths) {
    local ushort d[6][6];
    int x = get_local_id(0), y = get_local_id(1), i = 6 * get_global_id(1) + x;
    d[y][x] = x == y ? 0 : lengths[i];
    for (int via = 0; via < 6; via++) {
        WAIT;
        if (d[y][via] + d[via][x] < d[y][x])
            d[y][x] = d[y][via] + d[via][x];
    }
    lengths[i] = d[y][x];
}

// Elimination without division, with a row for each work-item.
// case: blocks=50
// buffer: uint data[36 * blocks] = uniform(0, 100)
// run: eliminate[6 * blocks](data) local[6]
kernel void eliminate(global uint *data) {
    local uint m[6 * 6];
    int l = get_local_id(0);
    data += 36 * get_group_id(0);
    for (int row = 0; row < 6; row++)
        m[6 * row + l] = data[6 * row + l];
    WAIT;
    for (int pivot = 0; pivot < 5; pivot++) {
        if (l > pivot)
            for (int column = pivot + 1; column < 6; column++)
                m[6 * l + column] -= m[6 * l + pivot] * m[6 * pivot + column];
        WAIT;
    }
    for (int row = 1; row < 6; row++)
        data[6 * row + l] = m[6 * row + l];
}

// case: w=24 h=16 steps=0 | w=24 h=16 steps=7
// buffer: uchar cells[w * h] = uniform(0, 2)
// run: life_on_small_tori[w, h](cells, steps) local[8, 8]
kernel void life_on_small_tori(global uchar *cells, int steps) {
    local uchar boards[2][8][8];
    int x = get_local_id(0), y = get_local_id(1), i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    boards[0][y][x] = cells[i];
    for (int step = 0; step < steps; step++) {
        WAIT;
        int now = step & 1, around = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                around += boards[now][(y + dy) & 7][(x + dx) & 7];
        boards[!now][y][x] = around == 3 || around == 4 && boards[now][y][x];
    }
    cells[i] = boards[steps & 1][y][x];
}
