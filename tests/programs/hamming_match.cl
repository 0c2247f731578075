// The nearest and second nearest binary descriptors.

kernel void match(global const uint4 *queries, global const uint4 *library, int count, global short2 *best) {
    uint4 query = queries[get_global_id(0)];
    int first = INT_MAX, second = INT_MAX, index = -1;
    for (int k = count - 1; k >= 0; --k) {
        uint4 bits = popcount(query ^ library[k]);
        int distance = bits.x + bits.y + bits.z + bits.w;
        second = min(second, max(first, distance));
        index = select(index, k, distance < first);
        first = min(first, distance);
    }
    best[get_global_id(0)] = (short2)(index, second - first);
}

// case: n=61
// bench: n=32768
// buffer: uint4 queries[n] = random
// buffer: uint4 library[17] = random
// buffer: short2 best[n]
// run: match[n](queries, library, 17, best)
