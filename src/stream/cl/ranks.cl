// Counts the elements that are at most x * stride in sorted run y.
// If `interval` is not 0, COARSE has the answer for every `interval`th x, and little is left to search.

void body(PARAMETERS, int x, int y, int i) {
    int start = y * run, low = 0, high = min(run, len - start);
    if (interval > 0) {
        // Each `min` changes nothing, but shows that the value is small.
        low = min(COARSE(x / interval, y), (uint)run);
        high = min(COARSE(x / interval + 1, y), (uint)run);
    }
    // The count of steps bounds the loop.
    for (int k = 0; k < steps && low < high; k++) {
        int middle = min((uint)(low + high) / 2, (uint)run - 1);
        if (SORTED(start + middle, 0) <= (uint)x * stride)
            low = middle + 1;
        else
            high = middle;
    }
    out[i] = low;
}
