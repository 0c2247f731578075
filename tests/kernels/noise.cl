// source: kernels/noise.cl

// case: n=1 | n=4099 | n=16384
// bench: n=4194304
// buffer: uint out[n]
// run: noise[n](12345, out)
