// Rule 4: nothing may depend on work-groups.

#define X get_global_id(0)
#define LANE get_local_id(0)

int group(void) {
    return get_group_id(0); // error: work-group
}

kernel void in_a_macro(global int *out) {
    out[X] = LANE; // error: work-group
}

kernel void in_a_helper(global int *out) {
    out[X] = group();
}

kernel void as_a_bound(global int *out) {
    int sum = 0;
    for (int k = 0; k < get_local_size(0); k++) // error: work-group
        sum += k;
    out[X] = sum;
}

kernel void group_count(global int *out) {
    if (get_num_groups(0) > 1) // error: work-group
        out[X] = 1;
}

kernel void with_a_barrier(int n, global int *out) {
    if (n > 0)
        barrier(CLK_GLOBAL_MEM_FENCE); // error: work-group
    out[X] = 1;
}

kernel void with_an_atomic(global int *counter, global int *out) {
    out[X] = atomic_inc(counter); // error: work-group
}

kernel void atomic_on_its_own_element(global int *out) {
    atomic_add(&out[X], 2); // error: work-group
}

kernel void local_array(global int *out) {
    local int tile[16]; // error: work-group
    out[X] = tile[X & 15];
}

kernel void local_parameter(local int *tile, global int *out) { // error: work-group
    out[X] = 1;
}
