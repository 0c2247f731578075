// Stockham's transform of each row of 256 points. Any turns will do for a comparison, so they are data.
// level: extended

kernel void fft(global const float2 *in, global const float2 *turns, global float2 *out) {
    local float2 x[256];
    int l = get_local_id(0), i = 256 * get_group_id(0) + l;
    float2 a = in[i], b = in[i + 128];
    for (int d = 1, stride = 128; d < 256; d *= 2, stride /= 2) {
        int k = l & (d - 1), at = 2 * l - k;
        float2 turn = turns[k * stride];
        b = (float2)(b.x * turn.x - b.y * turn.y, b.x * turn.y + b.y * turn.x);
        x[at] = a + b;
        x[at + d] = a - b;
        barrier(CLK_LOCAL_MEM_FENCE);
        a = x[l];
        b = x[l + 128];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] = a;
    out[i + 128] = b;
}

// case: rows=3
// bench: rows=1024 | rows=10240
// buffer: float2 in[256 * rows] = 3, -1, 4, 1.5, -5, 9, 2, 6, -5, 3, 5
// buffer: float2 turns[128] = 1, 0, 0, -1, 1, 1, -1, 0, 0.5, -0.5, 0, 1, 1, -1
// buffer: float2 out[256 * rows]
// run: fft[128 * rows](in, turns, out) local[128]
// needs: -0
