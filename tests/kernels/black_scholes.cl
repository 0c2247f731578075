// source: kernels/black_scholes.cl

// case: n=1 | n=4099 | n=16384
// bench: n=4194304
// buffer: float spot[n] = uniform(5, 30)
// buffer: float strike[n] = uniform(1, 100)
// buffer: float years[n] = uniform(0.25, 10)
// buffer: float call[n]
// buffer: float put[n]
// run: black_scholes[n](spot, strike, years, 0.02, 0.3, call, put)
// tolerance: call 6e-5: a difference of terms up to 100, where 1 ulp is 7.6e-6 and exp and log may each be 4 off
// tolerance: put 6e-5: as for call
