// At the benchmark's sizes, more iterations than llvmpipe runs in one shader.

#pragma OPENCL FP_CONTRACT OFF

kernel void logistic(int steps, global const float *rate, global float *out) {
    float x = 0.5f;
    for (int step = 0; step < steps; step++)
        x = rate[get_global_id(0)] * x * (1.0f - x);
    out[get_global_id(0)] = x;
}

// case: n=131 steps=100
// bench: n=16 steps=100000 | n=256 steps=100000 | n=255 steps=100003
// buffer: float rate[n] = uniform(2, 4)
// buffer: float out[n]
// run: logistic[n](steps, rate, out)
