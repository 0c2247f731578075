// Reads at indices that are data.

kernel void look_up(global const uchar *in, global const float *table, global float *out) {
    size_t i = get_global_id(0);
    out[i] = table[in[i]];
}

// case: n=131
// bench: n=1024 | n=1048576 | n=1048575
// buffer: uchar in[n] = random
// buffer: float table[256] = random
// buffer: float out[n]
// run: look_up[n](in, table, out)
