// The global offset picks the numbers, and the elements before it keep their contents.

kernel void collatz(global ushort *steps, global ulong *peak) {
    size_t id = get_global_id(0);
    ulong n = id, highest = n;
    ushort count = 0;
    for (;;) {
        if (n == 1)
            break;
        n = n % 2 ? 3 * n + 1 : n / 2;
        highest = max(highest, n);
        count++;
    }
    steps[id] = count;
    peak[id] = highest;
}

// 77671 climbs past 2^30.
// case: first=1 | first=77651
// buffer: ushort steps[first + 45]
// buffer: ulong peak[first + 45]
// run: collatz[41](steps, peak) offset[first]
