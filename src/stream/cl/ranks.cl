// Counts the elements that are at most x in sorted run y. The search has a fixed length, so that its loop is bounded.

void body(PARAMETERS, int x, int y, int i) {
    int start = y * run, count = min(run, len - start), found = 0;
    int step = (1u << steps) / 2;
    for (int k = 0; k < steps; k++, step /= 2)
        if (found + step <= count && SORTED(start + found + step - 1, 0) <= (uint)x)
            found += step;
    out[i] = found;
}
