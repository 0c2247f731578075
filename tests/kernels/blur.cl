// source: kernels/blur.cl

// case: w=1 h=1 | w=61 h=37 | w=128 h=20 | w=1 h=53
// bench: w=2048 h=2048
// buffer: uchar4 in[w * h] = random
// buffer: uchar4 out[w * h]
// run: blur[w, h](w, h, in, out)
