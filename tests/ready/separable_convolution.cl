// source: kernels/separable_convolution.cl

// A convolution turns a single point into the taps, not their mirror image.
// case:
// buffer: float taps[3] = 1, 2, 4
// buffer: float a[3, 3] = 0, 0, 0, 0, 1, 0, 0, 0, 0
// buffer: float b[3, 3]
// run: convolve_rows[3, 3](1, taps, a, b); convolve_columns[3, 3](1, taps, b, a)
// expect: a = 1, 2, 4, 2, 4, 8, 4, 8, 16

// case: w=1 h=2 r=2 | w=61 h=37 r=3
// buffer: float taps[2 * r + 1] = uniform(0, 1)
// buffer: float a[w, h] = uniform(0, 1)
// buffer: float b[w, h]
// run: convolve_rows[w, h](r, taps, a, b); convolve_columns[w, h](r, taps, b, a)
// tolerance: a 8 ulp: each multiply and add may be fused, and no term is negative
// tolerance: b 4 ulp: as for a
