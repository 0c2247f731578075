// Floats pass through four bytes of colour and come back the same.

// 2^k and both its neighbours, for k from -125 to 127, with both signs.
kernel void edges(global uint *bits) {
    int i = get_global_id(0);
    bits[i] = ((i / 6 + 2) << 23) + i % 3 - 1 | (uint)(i & 1) << 31;
}

kernel void scale(float factor, global const float *in, global float *out) {
    int i = get_global_id(0);
    out[i] = in[i] * factor;
}

kernel void subtract_bits(global const uint *a, global const uint *b, global uint *difference) {
    int i = get_global_id(0);
    difference[i] = a[i] - b[i];
}

// case:
// buffer: uint in[253 * 6]
// buffer: uint out[253 * 6]
// buffer: uint difference[253 * 6]
// run: edges[253 * 6](in); scale[253 * 6](1.0, in, out); subtract_bits[253 * 6](in, out, difference)
// expect: difference = 0

// case: factor=1.0 | factor=-1.0
// buffer: float in[20000] = random
// buffer: float out[20000]
// run: scale[20000](factor, in, out)
