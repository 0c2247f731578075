// What a process does to a driver besides calling it. Each scenario must end with status 0.
// usage: lifecycle LIBRARY exit | unload | fork | gl

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The test is its own loader, as a real one would keep the library open.
static const cl_icd_dispatch *cl;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffer;

static const size_t items = 1 << 18;
static const char *source = "kernel void k(global int *counts) { counts[get_global_id(0)]++; }";

static void start(void *library) {
    cl_platform_id platform;
    cl_device_id device;
    cl_api_clGetPlatformIDs list = (cl_api_clGetPlatformIDs)dlsym(library, "clIcdGetPlatformIDsKHR");
    assert(list && list(1, &platform, NULL) == CL_SUCCESS);
    cl = *(const cl_icd_dispatch **)platform;
    assert(cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS);
    cl_context context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = cl->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    assert(cl->clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS);
    queue = cl->clCreateCommandQueue(context, device, 0, NULL);
    kernel = cl->clCreateKernel(program, "k", NULL);
    buffer = cl->clCreateBuffer(context, 0, items * sizeof(int), NULL, NULL);
    assert(cl->clSetKernelArg(kernel, 0, sizeof buffer, &buffer) == CL_SUCCESS);
}

static cl_int launch(void) { return cl->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL); }

static int count(void) {
    int first = -1;
    assert(cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL) == CL_SUCCESS);
    return first;
}

static void *keep_launching(void *unused) {
    while (launch() == CL_SUCCESS) {
    }
    return unused;
}

// As the destructors of a C++ program's globals do, after the driver's own exit handler.
__attribute__((destructor)) static void release_late(void) {
    if (cl) {
        cl->clFinish(queue);
        assert(cl->clReleaseCommandQueue(queue) == CL_SUCCESS);
    }
}

static void exit_while_busy(void) {
    pthread_t thread;
    cl->clRetainCommandQueue(queue);
    assert(pthread_create(&thread, NULL, keep_launching, NULL) == 0);
    while (count() < 5) {
    }
}

static void fork_and_go_on(void) {
    int status;
    if (fork() == 0) {
        alarm(60);
        exit(launch() == CL_SUCCESS);
    }
    assert(wait(&status) > 0 && status == 0);
    assert(launch() == CL_SUCCESS && count() == 2);
}

static void work_beside_own_context(void *library) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    assert(eglInitialize(display, NULL, NULL));
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLContext own = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    assert(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own));
    glViewport(1, 2, 3, 4);
    start(library);
    assert(launch() == CL_SUCCESS && count() == 1);
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    assert(eglGetCurrentContext() == own && memcmp(viewport, (GLint[]){1, 2, 3, 4}, sizeof viewport) == 0);
}

int main(int argc, char **argv) {
    assert(argc == 3);
    void *library = dlopen(argv[1], RTLD_NOW);
    assert(library);
    if (strcmp(argv[2], "gl") == 0) {
        work_beside_own_context(library);
        return 0;
    }
    start(library);
    assert(launch() == CL_SUCCESS);
    if (strcmp(argv[2], "exit") == 0) {
        exit_while_busy();
    } else if (strcmp(argv[2], "fork") == 0) {
        fork_and_go_on();
    } else {
        assert(strcmp(argv[2], "unload") == 0 && dlclose(library) == 0);
        // Long enough for the driver's thread to wake and run its code.
        usleep(100000);
    }
}
