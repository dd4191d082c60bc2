// Develops a raw frame of 8192 x 8192 pixels on a GPU, checks the result on the CPU, and prints how long the kernels took.
//
//   develop [KERNELS.cl]
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 8192, HEIGHT = 8192, PIXELS = WIDTH * HEIGHT, STRETCH = 256, PEAKS = PIXELS / STRETCH, FRAMES = 20 };

static cl_context context;
static cl_command_queue queue;

static void fail(const char *what)
{
    fprintf(stderr, "develop: %s\n", what);
    exit(1);
}

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "develop: %s failed with error %d\n", what, status);
        exit(1);
    }
}

static void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        fail("out of memory");
    return memory;
}

static cl_device_id find_gpu(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id device;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS)
            return device;
    fail("no OpenCL platform has a GPU");
    return NULL;
}

static cl_program build(cl_device_id device, const char *path)
{
    static char source[1 << 16], log[1 << 16];
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        exit(1);
    }
    const char *text = source;
    size_t length = fread(source, 1, sizeof source, file);
    fclose(file);
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &text, &length, &status);
    check(status, "creating the program");
    if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fail(log);
    }
    return program;
}

// noise returns an image of random pixels from low to low + range - 1.
static uint8_t *noise(uint32_t seed, int low, int range)
{
    uint8_t *pixels = allocate(PIXELS);
    for (size_t i = 0; i < PIXELS; i++) {
        seed = seed * 1664525 + 1013904223;
        pixels[i] = low + ((seed >> 16) * range >> 16);
    }
    return pixels;
}

static cl_mem upload(void *data, size_t bytes)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data, &status);
    check(status, "creating a buffer");
    return buffer;
}

// stage returns a kernel with its leading arguments set to buffers.
static cl_kernel stage(cl_program program, const char *name, cl_uint count, const cl_mem *buffers)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, name);
    for (cl_uint i = 0; i < count; i++)
        check(clSetKernelArg(kernel, i, sizeof buffers[i], &buffers[i]), name);
    return kernel;
}

// launch runs a kernel, and returns its time on the GPU in milliseconds.
static double launch(cl_kernel kernel, cl_uint dims, const size_t *offset, const size_t *global, const size_t *local)
{
    cl_event event;
    cl_ulong start, end;
    check(clEnqueueNDRangeKernel(queue, kernel, dims, offset, global, local, 0, NULL, &event), "launching");
    check(clWaitForEvents(1, &event), "a kernel");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL), "profiling");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL), "profiling");
    clReleaseEvent(event);
    return (end - start) / 1e6;
}

static int clamp(int value) { return value < 0 ? 0 : value > 255 ? 255 : value; }

// verify develops the frame on the CPU, and returns a checksum of the GPU's results if they agree.
static uint32_t verify(const uint8_t *raw, const uint8_t *dark, const uint8_t *gain, const uint8_t *sharp, const uint32_t *peaks)
{
    uint8_t *image = allocate(PIXELS);
    for (size_t i = 0; i < PIXELS; i++)
        image[i] = clamp(clamp(raw[i] - dark[i]) * gain[i] >> 7);
    uint32_t checksum = 0, peak = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        size_t x = i % WIDTH, y = i / WIDTH;
        int want = 0;
        if (x > 0 && y > 0 && x < WIDTH - 1 && y < HEIGHT - 1)
            want = clamp((8 * image[i] - image[i - 1] - image[i + 1] - image[i - WIDTH] - image[i + WIDTH]) >> 2);
        if (sharp[i] != want)
            fail("a pixel is wrong");
        checksum = checksum * 31 + sharp[i];
        peak = image[i] > peak ? image[i] : peak;
        if (i % STRETCH == STRETCH - 1) {
            if (peaks[i / STRETCH] != peak)
                fail("a peak is wrong");
            checksum = checksum * 31 + peaks[i / STRETCH];
            peak = 0;
        }
    }
    free(image);
    return checksum;
}

int main(int argc, char **argv)
{
    cl_int status, width = WIDTH, height = HEIGHT;
    cl_device_id device = find_gpu();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "creating a context");
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "creating a queue");
    cl_program program = build(device, argc > 1 ? argv[1] : "develop.cl");

    uint8_t *raw = noise(1, 0, 200), *dark = noise(2, 0, 16), *gain = noise(3, 112, 32), *sharp = allocate(PIXELS);
    uint32_t *peaks = allocate(PEAKS * sizeof *peaks);
    cl_mem image = upload(sharp, PIXELS), sharp_buffer = upload(sharp, PIXELS), peak_buffer = upload(peaks, PEAKS * sizeof *peaks);
    cl_kernel calibrate = stage(program, "calibrate", 4, (cl_mem[]){image, upload(raw, PIXELS), upload(dark, PIXELS), upload(gain, PIXELS)});
    cl_kernel sharpen = stage(program, "sharpen", 2, (cl_mem[]){sharp_buffer, image});
    cl_kernel meter = stage(program, "meter", 2, (cl_mem[]){peak_buffer, image});
    check(clSetKernelArg(sharpen, 2, sizeof width, &width), "sharpen");
    check(clSetKernelArg(sharpen, 3, sizeof height, &height), "sharpen");
    check(clSetKernelArg(meter, 2, STRETCH * sizeof(cl_uint), NULL), "meter");

    double times[3] = {0};
    for (int frame = 0; frame <= FRAMES; frame++) {
        double weight = frame == 0 ? 0 : 1.0 / FRAMES; // the first frame warms up
        times[0] += weight * launch(calibrate, 1, NULL, (size_t[]){PIXELS}, NULL);
        times[1] += weight * launch(sharpen, 2, (size_t[]){1, 1}, (size_t[]){WIDTH, HEIGHT}, (size_t[]){32, 8});
        times[2] += weight * launch(meter, 1, NULL, (size_t[]){PIXELS}, (size_t[]){STRETCH});
    }
    check(clEnqueueReadBuffer(queue, sharp_buffer, CL_TRUE, 0, PIXELS, sharp, 0, NULL, NULL), "reading the image");
    check(clEnqueueReadBuffer(queue, peak_buffer, CL_TRUE, 0, PEAKS * sizeof *peaks, peaks, 0, NULL, NULL), "reading the peaks");

    printf("checksum %08x\n", verify(raw, dark, gain, sharp, peaks));
    printf("calibrate %.3f ms, sharpen %.3f ms, meter %.3f ms\n", times[0], times[1], times[2]);
    printf("kernel time %.3f ms a frame\n", times[0] + times[1] + times[2]);
    return 0;
}
