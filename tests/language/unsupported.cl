// What no shader can do is an error of the kernel that reaches it.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

float precise(float x) {
    double wide = x; // error: `double` is not supported
    return sqrt(wide);
}

int factorial(int n) {
    return n < 2 ? 1 : n * factorial(n - 1); // error: recursive
}

kernel void doubles(global float *x) { x[get_global_id(0)] = precise(2); }

kernel void takes_double(global double *x) {} // error: `double` is not supported

kernel void recursion(global int *x) { x[get_global_id(0)] = factorial(x[get_global_id(0)]); }

kernel void prints(int n) {
    printf("%d\n", n); // error: `printf`
}

kernel void address(global int *x, uint from_the_host) {
    x[get_global_id(0)] = *(global int *)from_the_host + (size_t)x; // error: not computed from a pointer
}

kernel void reaches_none(global float *x) {
    x[get_global_id(0)] = sizeof(double) == 4 ? precise(1) : 1;
    if (0)
        printf("never");
}
