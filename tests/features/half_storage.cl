// Halves in memory, floats in between.

#pragma OPENCL FP_CONTRACT OFF

kernel void blend(global const half *a, global const half *b, float weight, global half *out) {
    size_t i = get_global_id(0);
    vstore_half(weight * vload_half(i, a) + vload_half(i, b), i, out);
}

// case: n=131
// bench: n=1024 | n=1048576 | n=1048575
// buffer: half a[n] = uniform(-8, 8)
// buffer: half b[n] = uniform(-8, 8)
// buffer: half out[n]
// run: blend[n](a, b, 0.75, out)
