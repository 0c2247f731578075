// More instructions than a small GPU holds in one shader.

#pragma OPENCL FP_CONTRACT OFF

#define TIMES_4(step) step step step step

kernel void orbit(global const float *in, global float *out) {
    float x = in[get_global_id(0)], sum = 0.0f;
    TIMES_4(TIMES_4(TIMES_4(x = x * x - 1.25f; sum += x; x = fabs(x) - 0.25f; x = x * x - 0.5f; sum -= x;)))
    out[get_global_id(0)] = sum;
}

// case: n=131
// bench: n=1024 | n=262144 | n=262143
// buffer: float in[n] = uniform(-1, 1)
// buffer: float out[n]
// run: orbit[n](in, out)
