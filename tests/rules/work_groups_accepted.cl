// Rule 4 concerns what a kernel does, not what its file mentions.

int never_called(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
    return get_local_id(0);
}

kernel __attribute__((work_group_size_hint(64, 1, 1))) void look_alikes(global int4 *out) {
    int local_id = get_global_id(0), barrier_height = get_work_dim();
#if 0
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    out[local_id] = (int4)(barrier_height, get_global_size(0), get_global_offset(0), get_global_size(2));
}

// case:
// buffer: int4 out[3] = 0
// run: look_alikes[2, 1](out) offset[1]
// expect: out = 0, 0, 0, 0,   2, 2, 1, 1,   2, 2, 1, 1
