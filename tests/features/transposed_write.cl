// level: extended

kernel void transpose(global const float *in, global float *out) {
    int x = get_global_id(0), y = get_global_id(1);
    out[x * get_global_size(1) + y] = in[y * get_global_size(0) + x];
}

// case: w=19 h=7
// bench: w=32 h=32 | w=1024 h=1024 | w=1023 h=1025
// buffer: float in[w * h] = random
// buffer: float out[w * h]
// run: transpose[w, h](in, out)
