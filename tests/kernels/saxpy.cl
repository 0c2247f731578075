// source: kernels/saxpy.cl

// case: n=1 | n=4099 | n=16384
// bench: n=4194304
// buffer: float x[n] = uniform(0, 1)
// buffer: float y[n] = uniform(0, 1)
// run: saxpy[n](1.7, x, y)
// tolerance: y 1 ulp: the multiply and the add may be fused
