// An optimiser's step, which updates three buffers in place.

kernel void adam(global float4 *weights, global float4 *m, global float4 *v, global const float4 *gradients,
                 float rate, float2 beta, uint count) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float4 g = gradients[i];
    m[i] = beta.s0 * m[i] + (1 - beta.s0) * g;
    v[i] = beta.s1 * v[i] + (1 - beta.s1) * g * g;
    weights[i] -= rate * m[i] / (sqrt(v[i]) + 1e-8f);
}

// case: n=1 | n=251
// bench: n=262144
// buffer: float4 weights[n] = uniform(1, 2)
// buffer: float4 m[n] = 0
// buffer: float4 v[n] = 0
// buffer: float4 gradients[n] = uniform(-1, 1)
// run: 3 times adam[(n + 255) / 256 * 256](weights, m, v, gradients, 0.001, float2(0.9, 0.999), n)
// tolerance: m 3 ulp: one fused multiply and add in each of three steps
// tolerance: v 3 ulp: as for m
// tolerance: weights 3 ulp: each of three small updates may round the other way
