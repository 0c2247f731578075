// Merges pairs of runs, given SPLITS at every `interval`th place. The work-items of one interval do the same steps, so
// those that share a fragment do them once. A key that is read past the end of its run is never used.

void body(PARAMETERS, int x, int y, int i) {
    int place = x / interval * interval, before = place % (2 * run);
    int first = place - before, second = min(first + run, len), end = min(first + 2 * run, len);

    int split = min(SPLITS(x / interval, 0), (uint)run);
    int a = first + split, b = second + before - split, source = a;
    ITEM left = KEYS(a, 0), right = KEYS(b, 0), key = left;
    for (int k = 0; k < interval; k++) {
        bool is_right = b < end && (a >= second || LESS(right, left));
        if (k == x % interval) {
            key = is_right ? right : left;
            source = is_right ? b : a;
        }
        a += !is_right;
        b += is_right;
        ITEM next = KEYS(is_right ? b : a, 0);
        left = is_right ? left : next;
        right = is_right ? next : right;
    }
    out[i] = key;
#ifdef ORDER
    order[i] = ORDER(source, 0);
#endif
}
