// source: kernels/nbody.cl

// case: n=1 | n=127 | n=256
// bench: n=4096
// buffer: float4 bodies[n] = uniform(0, 1)
// buffer: float4 acceleration[n]
// run: nbody[n](n, bodies, acceleration)
// tolerance: acceleration (n * 2e-6): n terms of about 1 and of both signs, each with three factors of a 4 ulp rsqrt
