// source: kernels/tone_map.cl

// None of the 256 inputs comes near enough to a tie for pow's 16 ulp to change a rounding, so the match is exact.
// case: n=1 | n=4099 | n=16384
// bench: n=4194304
// buffer: uchar4 in[n] = random
// buffer: uchar4 out[n]
// run: tone_map[n](2.2, in, out)
