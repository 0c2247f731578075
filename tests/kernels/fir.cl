// source: kernels/fir.cl

// case: n=1 count=1 | n=4099 count=13 | n=2048 count=64
// bench: n=1048576 count=64
// buffer: float taps[count] = uniform(0, 1)
// buffer: float signal[n + count] = uniform(0, 1)
// buffer: float out[n]
// run: fir[n](count, taps, signal, out)
// tolerance: out 4 ulp: each multiply may be fused with its add; the terms are positive, so nothing cancels
