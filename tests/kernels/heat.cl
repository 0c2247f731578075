// source: kernels/heat.cl

// case: w=1 h=1 | w=61 h=37 | w=128 h=20 | w=3 h=53
// bench: w=2048 h=2048
// buffer: float in[w * h] = uniform(0, 1)
// buffer: float out[w * h]
// run: heat[w, h](w, h, in, out)
// tolerance: out 1.2e-7: the last multiply and add may be fused, and their terms are below 1
