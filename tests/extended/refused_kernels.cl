// What no launch can make right.
// level: extended

kernel void scatter(global const int *where, global int *out) {
    int i = get_global_id(0);
    out[where[i]] = i; // error: depends on data
}

kernel void counts(global const int *in, global int *total) {
    atomic_add(total, in[get_global_id(0)]); // error: atomic
}

kernel void waits(global int *out) {
    out[get_global_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE); // error: barrier
}

kernel void shares(global int *out, local int *scratch) { // error: `local`
    out[get_global_id(0)] = 1;
}
