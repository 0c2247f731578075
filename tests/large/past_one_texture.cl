// Five million floats do not fit the gles2 profile's largest texture, of 2048 x 2048.

kernel void reverse(int n, global const float *in, global float *out) {
    int i = get_global_id(0);
    out[i] = (n - 1) - in[n - 1 - i];
}

kernel void slope(int n, global const float *in, global float *out) {
    int i = get_global_id(0);
    if (i > 0 && i < n - 1)
        out[i] = (out[i] + in[i - 1]) * 0.5f + (in[i + 1] - in[i]) * 0.5f;
}

// case: n=5000000
// buffer: float in[n] = index
// buffer: float out[n]
// run: reverse[n](n, in, out); slope[n](n, in, out)
// expect: out = index

kernel void transpose(global const int *in, global int *out) {
    int x = get_global_id(0), y = get_global_id(1);
    out[y * get_global_size(0) + x] = in[x * get_global_size(1) + y];
}

// case: w=2503 h=2101 | w=20011 h=211
// buffer: int in[w * h] = index
// buffer: int turned[w * h]
// buffer: int back[w * h]
// run: transpose[h, w](in, turned); transpose[w, h](turned, back)
// expect: back = index
