// Short loops that may end at any iteration, in launches that are long enough for them to be unrolled.

kernel void collatz(int limit, global const ushort *in, global int *steps, global uint *last) {
    int i = get_global_id(0), count = 0;
    uint n = in[i];
    while (n > 1 && count < limit) {
        n = n & 1 ? 3 * n + 1 : n >> 1;
        count++;
    }
    steps[i] = count;
    last[i] = n;
}

// case: limit=32 | limit=101
// buffer: ushort in[200003] = random
// buffer: int steps[200003]
// buffer: uint last[200003]
// run: collatz[200003](limit, in, steps, last)

// It has no bound, and a few work-items outlast a driver's cap on loops.
kernel void count_down(global const int *in, global int *out) {
    int i = get_global_id(0), sum = 0;
    for (int left = i % 100000 == 77 ? 300001 : in[i]; left > 0; left--)
        sum = (sum + left) & 0xffff;
    out[i] = sum;
}

// case: n=400000
// buffer: int in[n] = uniform(-2, 11)
// buffer: int out[n]
// run: count_down[n](in, out)
