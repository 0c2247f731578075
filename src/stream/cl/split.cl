// Finds the split at every `finer`th place of each pair of runs, given SPLITS at every `interval`th.

void body(PARAMETERS, int x, int y, int i) {
    int place = x * finer, before = place % (2 * run);
    int first = place - before, second = min(first + run, len), end = min(first + 2 * run, len);

    // A split grows by at most one for each place. The `min` changes nothing, but shows that the value is small.
    int coarse = min(SPLITS(place / interval, 0), (uint)run);
    int split = max(coarse, before - (end - second)), most = min(coarse + place % interval, second - first);
    int step = (1u << steps) / 2;
    for (int k = 0; k < steps; k++, step /= 2) {
        int tried = split + step;
        if (tried <= most && !LESS(KEYS(second + before - tried, 0), KEYS(first + tried - 1, 0)))
            split = tried;
    }
    out[i] = split;
}
