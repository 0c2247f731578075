// The native_ functions, and the ordinary ones under relaxed math, are the GPU's own instructions.
// options: -cl-fast-relaxed-math

// case:
// buffer: float in[97] = uniform(0.25, 1)
// buffer: float16 own[97]
// buffer: float16 relaxed[97]
// run: approximate[97](in, own, relaxed)
// tolerance: own 4e-3: OpenCL sets no limit, so this only tells each function from the others
// tolerance: relaxed 4e-3: likewise
kernel void approximate(global const float *in, global float16 *own, global float16 *relaxed) {
    int i = get_global_id(0);
    float x = in[i];
    own[i] = (float16)(native_cos(x), native_sin(x), native_tan(x), native_exp(x), native_exp2(x), native_exp10(x),
                       native_log(x), native_log2(x), native_log10(x), native_powr(x, 1.7f), native_recip(x),
                       native_rsqrt(x), native_sqrt(x), native_divide(x, 3.0f), half_divide(x, 3.0f), 0.0f);
    relaxed[i] = (float16)(cos(x), sin(x), tan(x), exp(x), exp2(x), exp10(x), log(x), log2(x), log10(x), pow(x, 1.7f),
                           pown(-x, 5), rootn(-x, 3), fma(x, x, x), hypot(x, 2.0f), normalize((float2)(x, 1.0f)));
}
