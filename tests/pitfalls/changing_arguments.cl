// A plan relies on what it saw of the arguments, so it must not outlive that.

kernel void scale(int factor, long bias, int turns, global const short *in, global long *out) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < turns; k++)
        sum += in[(i + k) % 101] >> (factor & 7);
    out[i] = (long)in[i] * factor + bias + sum;
}

// case: f=1 b=0 t=0 | f=2 b=1 t=1 | f=3 b=2 t=2 | f=4 b=3 t=3 | f=255 b=4 t=4 | f=256 b=255 t=5 | f=257 b=-1 t=300 |
//     f=-300 b=40000 t=-1 | f=4194305 b=5000000000 t=2 | f=-2147483648 b=-5000000000 t=1 | f=1 b=0 t=0
// buffer: short in[101] = random
// buffer: long out[101]
// run: scale[101](f, long(b), t, in, out)
