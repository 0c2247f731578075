// Counts each item in its bin.

void body(PARAMETERS, int x, int y, int i) {
    ITEM item = IN(x, y);
    if (item >= 0 && item < bins)
        atomic_inc(&counts[item]);
}
