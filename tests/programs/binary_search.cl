kernel void sorted_keys(global uint *keys) {
    uint i = get_global_id(0);
    keys[i] = i * i * 171u + i;
}

kernel void lower_bound(global const uint *keys, uint count, global const uint *queries, global int *found) {
    uint query = queries[get_global_id(0)], low = 0, high = count;
    while (low < high) {
        uint middle = low + (high - low) / 2;
        if (keys[middle] < query)
            low = middle + 1;
        else
            high = middle;
    }
    found[get_global_id(0)] = low < count ? (int)low : -1;
}

// case: count=1 | count=4999
// buffer: uint keys[count]
// buffer: uint queries[500] = random
// buffer: int found[500]
// run: sorted_keys[count](keys); lower_bound[500](keys, count, queries, found)
