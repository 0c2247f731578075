// level: extended

kernel void level_rows(int width, global const float *in, global float *out) {
    int row = get_global_id(0) * width;
    float least = INFINITY;
    for (int x = 0; x < width; x++)
        least = fmin(least, in[row + x]);
    for (int x = 0; x < width; x++)
        out[row + x] = in[row + x] - least;
}

// case: w=19 h=7
// bench: w=32 h=32 | w=64 h=1024 | w=61 h=1025
// buffer: float in[w * h] = uniform(0, 1)
// buffer: float out[w * h]
// run: level_rows[h](w, in, out)
