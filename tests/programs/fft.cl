// A radix-2 Stockham FFT, one stage a launch, written so that each work-item gathers its own output.

float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

kernel void stage(uint span, global const float2 *in, global float2 *out) {
    uint i = get_global_id(0), half_length = get_global_size(0) >> 1;
    uint k = i & (span - 1), from = (i & ~(2 * span - 1)) / 2 + k;
    float cosine, sine = sincos(-M_PI_F * k / span, &cosine);
    float2 turned = times(in[from + half_length], (float2)(cosine, sine));
    out[i] = in[from] + (i & span ? -turned : turned);
}

// case:
// buffer: float2 a[64] = uniform(-1, 1)
// buffer: float2 b[64]
// run: stage[64](1, a, b); stage[64](2, b, a); stage[64](4, a, b)
// run: stage[64](8, b, a); stage[64](16, a, b); stage[64](32, b, a)
// tolerance: a 1.5e-5: six stages of 4 ulp twiddles, on values that grow to about 10
// tolerance: b 1.5e-5: as for a
