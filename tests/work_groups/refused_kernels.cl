// A barrier must be reached by all of a group's work-items, or by none.
// level: extended

kernel void in_a_branch(global int *out) {
    local int tile[16];
    tile[get_local_id(0)] = 1;
    if (get_local_id(0) < 8)
        barrier(CLK_LOCAL_MEM_FENCE); // error: only some
    out[get_global_id(0)] = tile[0];
}

kernel void after_a_return(global int *out) {
    local int tile[16];
    if (get_local_id(0) % 2)
        return;
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE); // error: only some
    out[get_global_id(0)] = tile[0];
}

kernel void in_an_uneven_loop(global int *out) {
    local int tile[16];
    tile[get_local_id(0)] = 1;
    for (int k = 0; k < get_local_id(0); k++) {
        barrier(CLK_LOCAL_MEM_FENCE); // error: only some
        out[get_global_id(0)] += tile[k];
    }
}
