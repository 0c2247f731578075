// Private arrays and constant tables at run-time indices.

typedef struct {
    short key;
    float weight;
    uchar tag[3];
} Entry;

constant float2 corners[][2] = {{(float2)(1, 2), (float2)(3, 4)}, {5, 6}, {{7, 8}}, {9}, {10}, {11, 12}};
constant Entry entries[10] = {{-1, 0.5f, {1, 2, 3}}, [7] = {-700, 7.5f, "ab"}, -8, 8.5f, 4};

kernel void sort(global const int *in, global int8 *out) {
    int i = get_global_id(0), items[8];
    for (int n = 0; n < 8; n++) {
        int item = in[8 * i + n], at = n;
        for (; at > 0 && items[at - 1] > item; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
    out[i] = vload8(0, items);
}

// case:
// buffer: int in[80] = uniform(-50, 50)
// buffer: int8 out[10]
// run: sort[10](in, out)

kernel void nested(global const uchar *in, global float4 *out) {
    int i = get_global_id(0);
    const float squares[12] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121};
    uchar grid[3][4] = {{0}};
    Entry own[3] = {entries[0], entries[7]};
    for (int k = 0; k < 6; k++)
        grid[in[i + k] % 3][in[i + k] >> 6] += 100;
    own[i % 3] = entries[i % 10];
    own[in[i] % 3].tag[i % 3]--;
    Entry *entry = own + in[i + 1] % 3;
    float2 corner = corners[i % 6][in[i] & 1];
    out[i] = (float4)(grid[i % 3][i & 3], entry->key + entry->weight, entry->tag[i % 3] + squares[i % 12],
                      corner.x - 2 * corner.y);
}

// case:
// buffer: uchar in[66] = random
// buffer: float4 out[60]
// run: nested[60](in, out)

kernel void product(global const float *in, global float4 *out) {
    int i = get_global_id(0);
    float m[4][4], square[4][4];
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            m[row][column] = floor(in[i + 4 * row + column]);
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++) {
            square[row][column] = 0;
            for (int k = 0; k < 4; k++)
                square[row][column] += m[row][k] * m[k][column];
        }
    out[i] = vload4(i & 3, square[0]);
}

// case:
// buffer: float in[24] = uniform(-9, 9)
// buffer: float4 out[8]
// run: product[8](in, out)
