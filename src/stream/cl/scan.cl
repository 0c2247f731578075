// Finishes an inclusive scan. TOTALS is the inclusive scan of the blocks' folds.

void body(PARAMETERS, int x, int y, int i) {
    int block = x / BLOCK;
    ITEM within = IN(block * BLOCK, 0);
    for (int k = 1; k < BLOCK; k++)
        if (k <= x % BLOCK)
            within = COMBINE(within, IN(block * BLOCK + k, 0));
    out[i] = block > 0 ? COMBINE(TOTALS(block - 1, 0), within) : within;
}
