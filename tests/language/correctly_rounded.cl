// options: -cl-fp32-correctly-rounded-divide-sqrt

// Quotients of these are never denormal.
// case: n=4096
// buffer: float2 x[n] = uniform(-1000, 1000)
// buffer: float2 y[n] = uniform(0.001, 30)
// buffer: float4 out[n]
// run: rounded[n](x, y, out)
kernel void rounded(global const float2 *x, global const float2 *y, global float4 *out) {
    int i = get_global_id(0);
    float2 quotient = x[i];
    quotient /= y[i];
    out[i] = (float4)(quotient, sqrt(fabs(x[i]) * (float2)(0x1p-80f, 0x1p41f)));
}

// case:
// needs: NaN
// buffer: float x[] = 0, -0.0, 1, 1, inf, inf, nan, 3e38, 3e38, 1e-30, 49, -4, 2.3509887e-38, 2.3509886e-38
// buffer: float y[] = 0, 3, 0, -inf, -3e38, inf, 1, 0.5, 2.9e38, 1e30, 7, 3, 2, 2
// buffer: float2 out[14]
// run: edges[14](x, y, out)
kernel void edges(global const float *x, global const float *y, global float2 *out) {
    int i = get_global_id(0);
    out[i] = (float2)(x[i] / y[i], sqrt(x[i]));
}
