// Loops that an old GPU cannot run in one shader.
#pragma OPENCL FP_CONTRACT OFF

#define TIMES_4(step) step step step step

// A counted loop whose body is too large.
// case: n=100
// buffer: float in[n] = uniform(-1, 1)
// buffer: float out[n]
// run: large_body[n](7, in, out)
kernel void large_body(int rounds, global const float *in, global float *out) {
    float x = in[get_global_id(0)], sum = 0.0f;
    for (int round = 0; round < rounds; round++) {
        TIMES_4(TIMES_4(TIMES_4(x = x * x - 1.25f; sum += x; x = fabs(x) - 0.25f;)))
    }
    out[get_global_id(0)] = sum;
}

// Work-items that leave at different times, some at once and some past the 255 iterations of R500 and NV40.
// case:
// buffer: ushort2 in[] = 0, 0, 1, 5, 254, 1, 255, 2, 256, 3, 700, 9
// buffer: ushort2 out[6]
// run: uneven[6](in, out)
kernel void uneven(global const ushort2 *in, global ushort2 *out) {
    ushort2 own = in[get_global_id(0)];
    ushort left = own.x, sum = 0;
    for (; left; left--)
        sum += own.y;
    out[get_global_id(0)] = (ushort2)(sum, own.x);
}

// A loop inside a loop, with a result that a later loop takes.
// case: n=40
// buffer: uchar4 in[n] = random
// buffer: int out[n]
// run: nested[n](in, out)
kernel void nested(global const uchar4 *in, global int *out) {
    uchar4 own = in[get_global_id(0)];
    int sum = 0;
    for (int outer = 0; outer < own.x % 4; outer++)
        for (int inner = 0; inner < own.y + 60; inner++)
            sum += outer + 1;
    while (sum > 300)
        sum -= 299;
    out[get_global_id(0)] = sum;
}
