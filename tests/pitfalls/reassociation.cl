// Drivers treat floats as real numbers unless they are stopped.

kernel void cancel(global const float *in, global float4 *out) {
    float a = in[0], b = in[1], c = in[2];
    out[get_global_id(0)] = (float4)((a + b) - a, (c + 0x1p23f) - 0x1p23f, (b + 1e8f) + -1e8f, a - (a - b));
}

// case:
// buffer: float in[] = 1e8, 1, 2.75
// buffer: float4 out[1]
// run: cancel[1](in, out)
// expect: out = 0, 3, 0, 0

kernel void kahan(int n, float start, global const float *terms, global float2 *out) {
    float sum = start, lost = 0.0f, plain = start;
    for (int k = 0; k < n; k++) {
        float term = terms[k] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
        plain += terms[k];
    }
    out[get_global_id(0)] = (float2)(sum, plain);
}

// case:
// buffer: float terms[1000] = 1
// buffer: float2 out[1]
// run: kahan[1](1000, 1e8, terms, out)
// expect: out = 100001000, 1e8

// What only feeds a condition is as exact as what is stored.
kernel void cancel_in_conditions(global const float *in, global int2 *out) {
    float a = in[0], b = in[1];
    int steps = 0;
    while (steps < 100 && (a + b * steps) - a < 2.5f)
        steps++;
    out[get_global_id(0)] = (int2)((a + b) - a < 0.5f ? 5 : 7, steps);
}

// case:
// buffer: float in[] = 1e8, 1
// buffer: int2 out[1]
// run: cancel_in_conditions[1](in, out)
// expect: out = 5, 5
