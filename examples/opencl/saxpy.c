// An ordinary OpenCL host program. Only the choice of platform mentions fragcl.
//
//     cc saxpy.c -lOpenCL -o saxpy && ./saxpy

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 10000 };

static const char *source = "kernel void saxpy(float a, global const float *x, global float *y) {\n"
                            "    size_t i = get_global_id(0);\n"
                            "    y[i] = a * x[i] + y[i];\n"
                            "}\n";

static void check(cl_int status, const char *what) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "cannot %s: OpenCL error %d\n", what, status);
        exit(EXIT_FAILURE);
    }
}

static cl_device_id find_device(void) {
    cl_platform_id platforms[16];
    cl_uint count;
    check(clGetPlatformIDs(16, platforms, &count), "list the platforms");
    for (cl_uint i = 0; i < count && i < 16; i++) {
        char name[256];
        cl_device_id device;
        check(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL), "name a platform");
        if (strcmp(name, "fragcl") == 0) {
            check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL), "open the device");
            return device;
        }
    }
    fprintf(stderr, "fragcl is not among the platforms: run `fragcl icd --install`\n");
    exit(EXIT_FAILURE);
}

int main(void) {
    static float x[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = 1.0f;
    }

    cl_int status;
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "make a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "make a queue");

    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "make a program");
    status = clBuildProgram(program, 1, &device, "", NULL, NULL);
    // The log also says why a kernel is outside the subset, which does not fail the build.
    static char log[1 << 16];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fputs(log, stderr);
    check(status, "build the program");
    cl_kernel kernel = clCreateKernel(program, "saxpy", &status);
    check(status, "make the kernel");

    cl_mem x_buffer = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof x, x, &status);
    check(status, "upload x");
    cl_mem y_buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof y, y, &status);
    check(status, "upload y");

    const float a = 2.0f;
    const size_t items = COUNT;
    check(clSetKernelArg(kernel, 0, sizeof a, &a), "set a");
    check(clSetKernelArg(kernel, 1, sizeof x_buffer, &x_buffer), "set x");
    check(clSetKernelArg(kernel, 2, sizeof y_buffer, &y_buffer), "set y");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), "launch");
    check(clEnqueueReadBuffer(queue, y_buffer, CL_TRUE, 0, sizeof y, y, 0, NULL, NULL), "read y");

    int right = 0;
    for (int i = 0; i < COUNT; i++)
        right += y[i] == a * x[i] + 1.0f;
    printf("%d of %d values are right\n", right, COUNT);

    clReleaseMemObject(y_buffer);
    clReleaseMemObject(x_buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return right == COUNT ? EXIT_SUCCESS : EXIT_FAILURE;
}
