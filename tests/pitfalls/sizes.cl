// Results do not depend on how a buffer folds into a texture.

kernel void line(global int *out) {
    out[get_global_id(0)] = get_global_id(0);
}

kernel void line_of_bytes(global uchar *out) {
    out[get_global_id(0)] = get_global_id(0);
}

// case: n=1 | n=2 | n=3 | n=5 | n=2047 | n=2049 | n=4097 | n=8193
// buffer: int words[n]
// buffer: uchar bytes[n]
// run: line[n](words); line_of_bytes[n](bytes)
// expect: words = index
// expect: bytes = index

kernel void grid(global const int *in, global int *out) {
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    out[i] = (in[i] + i) / 2;
}

// case: w=1 h=70000 | w=70000 h=1 | w=3 h=20011 | w=20011 h=3 | w=2049 h=5
// buffer: int in[w * h] = index
// buffer: int out[w * h]
// buffer: int shaped[w, h]
// run: grid[w, h](in, out); grid[w, h](out, shaped)
// expect: out = index
// expect: shaped = index
