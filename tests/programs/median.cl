// A median filter by insertion sort in a private array.

#define SIDE (2 * RADIUS + 1)

// options: -D RADIUS=1
kernel void median(global const ushort *in, global ushort *out) {
    int2 size = (int2)(get_global_size(0), get_global_size(1)), p = (int2)(get_global_id(0), get_global_id(1));
    ushort sorted[SIDE * SIDE];
    for (int n = 0; n < SIDE * SIDE; n++) {
        int2 q = clamp(p + (int2)(n % SIDE, n / SIDE) - RADIUS, (int2)0, size - 1);
        ushort value = in[q.y * size.x + q.x];
        int k = n;
        for (; k > 0 && sorted[k - 1] > value; k--)
            sorted[k] = sorted[k - 1];
        sorted[k] = value;
    }
    out[p.y * size.x + p.x] = sorted[SIDE * SIDE / 2];
}

// case: w=1 h=1 | w=31 h=17
// bench: w=512 h=512
// buffer: ushort in[w * h] = random
// buffer: ushort out[w * h]
// run: median[w, h](in, out)
