// Lists the items that are kept. OpenCL would leave their order open, but the host makes atomics in the order of the ids.

void body(PARAMETERS, int x, int y, int i) {
    if (KEPT(x, y)) {
        uint at = atomic_inc(count);
        STORES
    }
}
