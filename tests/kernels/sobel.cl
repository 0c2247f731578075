// source: kernels/sobel.cl

// Faint pixels keep most results from saturating.
// case: w=1 h=1 top=256 | w=61 h=37 top=256 | w=128 h=20 top=40 | w=3 h=53 top=40
// bench: w=2048 h=2048 top=256
// buffer: uchar in[w * h] = uniform(0, top)
// buffer: uchar out[w * h]
// run: sobel[w, h](w, h, in, out)
