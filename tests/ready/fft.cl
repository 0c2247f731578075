// source: kernels/fft.cl

// The transform of 1, 2 ... 8 is 36, then -4 + 4i cot(k pi / 8).
// case:
// buffer: float2 twiddles[4]
// buffer: float2 a[8] = 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0
// buffer: float2 b[8]
// run: fft_twiddles[4](twiddles)
// run: fft_stage[8](1, -1.0, twiddles, a, b); fft_stage[8](2, -1.0, twiddles, b, a)
// run: fft_stage[8](4, -1.0, twiddles, a, b)
// expect: b = 36, 0, -4, 9.656854, -4, 4, -4, 1.6568542, -4, 0, -4, -1.6568542, -4, -4, -4, -9.656854
// tolerance: b 4e-6: twiddles of 4 ulp, times values below 8

// case:
// buffer: float2 twiddles[16]
// buffer: float2 a[32, 3] = uniform(-1, 1)
// buffer: float2 b[32, 3]
// run: fft_twiddles[16](twiddles)
// run: fft_stage[32, 3](1, 1.0, twiddles, a, b); fft_stage[32, 3](2, 1.0, twiddles, b, a)
// run: fft_stage[32, 3](4, 1.0, twiddles, a, b); fft_stage[32, 3](8, 1.0, twiddles, b, a)
// run: fft_stage[32, 3](16, 1.0, twiddles, a, b)
// tolerance: twiddles 5e-7: sinpi and cospi have 4 ulp on each side
// tolerance: a 1e-5: five stages of those twiddles, on values that grow to about 8
// tolerance: b 1e-5: as for a
