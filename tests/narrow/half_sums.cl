// Arithmetic on two buffers of halves. It is too long for the 64 instructions of R300, but R400 and Mali-400 must run it.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// case: n=5 | n=1000
// buffer: half x[n] = 1.5, -2.25, 1000, 0.125, 0
// buffer: half y[n] = 0.25, 8, -3, 0.0009765625, 7
// run: axpy[n](half(2), x, y)
// expect: y = 3.25, 3.5, 1997, 0.2509765625, 7
kernel void axpy(half a, global const half *x, global half *y) {
    int i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}
