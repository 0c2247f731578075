// The gles2 profile has eight samplers.

#define FOUR(M, x) M(x##0) M(x##1) M(x##2) M(x##3)
#define SEVENTEEN(M) FOUR(M, a) FOUR(M, b) FOUR(M, c) FOUR(M, d) M(e)
#define PARAMETER(name) global const float *name,
#define TERM(name) +name[i]

kernel void sum(SEVENTEEN(PARAMETER) global float *out) {
    int i = get_global_id(0);
    out[i] = SEVENTEEN(TERM);
}

// case: n=1001
// buffer: float a0[n] = uniform(0, 1)
// buffer: float a1[n] = uniform(0, 1)
// buffer: float a2[n] = uniform(0, 1)
// buffer: float a3[n] = uniform(0, 1)
// buffer: float b0[n] = uniform(0, 1)
// buffer: float b1[n] = uniform(0, 1)
// buffer: float b2[n] = uniform(0, 1)
// buffer: float b3[n] = uniform(0, 1)
// buffer: float c0[n] = uniform(0, 1)
// buffer: float c1[n] = uniform(0, 1)
// buffer: float c2[n] = uniform(0, 1)
// buffer: float c3[n] = uniform(0, 1)
// buffer: float d0[n] = uniform(0, 1)
// buffer: float d1[n] = uniform(0, 1)
// buffer: float d2[n] = uniform(0, 1)
// buffer: float d3[n] = uniform(0, 1)
// buffer: float e[n] = uniform(0, 1)
// buffer: float out[n]
// run: sum[n](a0, a1, a2, a3, b0, b1, b2, b3, c0, c1, c2, c3, d0, d1, d2, d3, e, out)
