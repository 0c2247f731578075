// The end of every generated program. Element i of the outputs is in column x of row y.

kernel void stream(PARAMETERS) {
    int x = get_global_id(0), y = get_global_id(1);
    // No size is negative. But whatever guards a store is a constant of the plan, and sizes must be, to find texels
    // without dividing.
    if (SIZES >= 0)
        body(ARGUMENTS, x, y, y * width + x);
}
