// level: extended

// Pointers kept in `local` memory, and `local` pointers as integers.
// case: n=16
// buffer: int a[n] = random
// buffer: int b[n] = random
// buffer: int4 out[n]
// run: shared[n](a, b, out) local[4]
kernel void shared(global const int *a, global const int *b, global int4 *out) {
    global const int *local sources[4];
    local int first[4], second[4];
    int i = get_global_id(0), l = get_local_id(0);
    sources[l] = a[i] & 1 ? a + i : b + i;
    *(local int *)((size_t)first + 4 * l) = i;
    second[l] = -i;
    barrier(CLK_LOCAL_MEM_FENCE);
    size_t either = l & 1 ? (size_t)first : (size_t)second;
    out[i] = (int4)(*sources[3 - l], ((local int *)either)[l ^ 2], (size_t)(first + l) & 3, first + l == second);
}
