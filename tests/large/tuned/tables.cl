// Costly functions of one small integer, which an earlier pass puts in a table.

uint stir(uint x, uint seed) { return (x ^ x >> 13) * 0x5bd1e995u + seed / (x | 1); }
uint scramble(uint x, uint seed) { return stir(stir(stir(stir(stir(x, seed), seed), seed), seed), seed); }

// Three bytes share a table. The fourth has a function of its own, and is also used as it is.
kernel void bytes(uint seed, global const uchar4 *in, global uchar4 *out) {
    uchar4 c = in[get_global_id(0)];
    out[get_global_id(0)] = (uchar4)(scramble(c.x, seed), scramble(c.y, seed), scramble(c.z, seed), scramble(c.w, 5) + c.w);
}

// case: n=40003
// buffer: uchar4 in[n] = random
// buffer: uchar4 out[n]
// run: bytes[n](7, in, out); bytes[n](8, out, in)

// A signed key that is a sum, whose results are a float and a condition.
kernel void difference(global const char *in, global float *out) {
    int i = get_global_id(0), step = in[i + 1] - in[i];
    float curve = sin(step * 0.0625f);
    out[i] = scramble(step, 3) & 4 ? curve : in[i];
}

// case: n=40001
// buffer: char in[n + 1] = random
// buffer: float out[n]
// run: difference[n](in, out)
// tolerance: out 4 ulp: the limit for sin

// The keys are the column and a loop's counter.
kernel void columns(global const uint *in, global uint *out) {
    int x = get_global_id(0), i = get_global_id(1) * get_global_size(0) + x;
    uint sum = scramble(x, 1);
    for (int k = 0; k < (in[i] & 15); k++)
        sum += scramble(k, 2) ^ in[i];
    out[i] = sum;
}

// case: w=61 h=130
// buffer: uint in[w * h] = random
// buffer: uint out[w * h]
// run: columns[w, h](in, out)
