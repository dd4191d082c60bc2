/* The parts of CUDA that the run-time uses. It declares them itself and refers to them weakly, so that one object
 * serves CUDA 12 and 13, and adds nothing to what a link needs. */
#include <dlfcn.h>
#pragma weak dlopen
#pragma weak dlsym

typedef struct { unsigned x, y, z; } dim3;
typedef unsigned long long address;

enum {
    MAX_THREADS_PER_BLOCK = 0,
    MAX_DYNAMIC_SHARED_BYTES = 8,
    PREFERRED_CARVEOUT = 9,
    CAPABILITY_MAJOR = 75,
    CAPABILITY_MINOR = 76,
};

#define PER_THREAD_STREAM ((void *)2)

/* Every call returns 0 if it succeeds. */
#define WEAK __attribute__((weak))
typedef int launcher(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes, void *stream);
WEAK int cudaGetFuncBySymbol(void **function, const void *symbol);
WEAK int cudaPeekAtLastError(void);
WEAK int cudaGetLastError(void);
WEAK int cudaGetDevice(int *device);
WEAK int cudaSetDevice(int device);

#define DRIVER_CALLS(X)                                                                                    \
    X(cuCtxGetId, void *context, unsigned long long *id)                                                   \
    X(cuCtxGetDevice, int *device)                                                                         \
    X(cuDeviceGetAttribute, int *value, int attribute, int device)                                         \
    X(cuDeviceGetName, char *name, int size, int device)                                                   \
    X(cuKernelGetFunction, void **function, const void *kernel)                                            \
    X(cuFuncGetName, const char **name, void *function)                                                    \
    X(cuFuncGetModule, void **module, void *function)                                                      \
    X(cuFuncGetAttribute, int *value, int attribute, void *function)                                       \
    X(cuFuncSetAttribute, void *function, int attribute, int value)                                        \
    X(cuModuleGetFunction, void **function, void *module, const char *name)                                \
    X(cuModuleGetGlobal_v2, address *at, size_t *bytes, void *module, const char *name)                    \
    X(cuMemGetAddressRange_v2, address *base, size_t *bytes, address within)                               \
    X(cuMemcpyDtoH_v2, void *to, address from, size_t bytes)                                               \
    X(cuStreamIsCapturing, void *stream, int *status)                                                      \
    X(cuStreamSynchronize, void *stream)                                                                   \
    X(cuLaunchKernel, void *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,     \
      unsigned bz, unsigned shared_bytes, void *stream, void **arguments, void **extra)

#define DECLARE(name, ...) static int (*name)(__VA_ARGS__);
DRIVER_CALLS(DECLARE)

/* Fails without a driver, and with one from before CUDA 12.3, which cannot name a function. */
static bool load_driver(void)
{
    void *library = dlopen && dlsym ? dlopen("libcuda.so.1", RTLD_LAZY) : NULL;
    bool found = library && cudaGetFuncBySymbol && cudaPeekAtLastError && cudaGetLastError && cudaGetDevice && cudaSetDevice;
#define FIND(name, ...) found = found && (name = dlsym(library, #name));
    DRIVER_CALLS(FIND)
    return found;
}

/* Gives a thread its context if it has none yet, as its first launch would. An id is never used twice. */
static bool current_context(unsigned long long *id)
{
    int device;
    return !cuCtxGetId(NULL, id) || (!cudaGetDevice(&device) && !cudaSetDevice(device) && !cuCtxGetId(NULL, id));
}
