/* The parts of CUDA that the run-time uses. It declares them itself and refers to them weakly, so that one object
 * serves CUDA 12 and 13, and adds nothing to what a link needs. */
#include <dlfcn.h>
#pragma weak dlopen
#pragma weak dlsym
#pragma weak dladdr

typedef struct { unsigned x, y, z; } dim3;
typedef unsigned long long address;

/* Attributes of a function. */
enum {
    MAX_THREADS_PER_BLOCK = 0,
    STATIC_SHARED_BYTES = 1,
    MAX_DYNAMIC_SHARED_BYTES = 8,
    PREFERRED_CARVEOUT = 9,
    CLUSTER_MUST_BE_SET = 10,
    CLUSTER_WIDTH,
    CLUSTER_HEIGHT,
    CLUSTER_DEPTH,
    LARGE_CLUSTERS_ALLOWED,
    CLUSTER_SCHEDULING,
};

/* Attributes of a device. */
enum { MULTIPROCESSORS = 16, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

/* A block has this much shared memory, static and dynamic together, unless its function is given another limit. */
enum { DEFAULT_SHARED_BYTES = 48 << 10 };

/* The driver's status for a call that it lacks. */
enum { SYMBOL_NOT_FOUND = 302 };

#define PER_THREAD_STREAM ((void *)2)

/* Every call returns 0 if it succeeds. */
#define WEAK __attribute__((weak))
typedef int launcher(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes, void *stream);
struct launch_config {
    dim3 grid, block;
    size_t shared_bytes;
    void *stream;
    CUlaunchAttribute *attributes;
    unsigned attribute_count;
};
typedef int extended_launcher(const struct launch_config *config, const void *kernel, void **arguments);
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
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, void *function, int threads, size_t bytes) \
    X(cuLaunchKernelEx, const CUlaunchConfig *config, void *function, void **arguments, void **extra)      \
    X(cuLaunchKernel, void *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,     \
      unsigned bz, unsigned shared_bytes, void *stream, void **arguments, void **extra)

#define DECLARE(name, ...) static int (*name)(__VA_ARGS__);
DRIVER_CALLS(DECLARE)

static void *open_driver(void) { return dlopen && dlsym && dladdr ? dlopen("libcuda.so.1", RTLD_LAZY) : NULL; }

/* Is a function of the driver, or null, also in a program that has switched coarsen off. It is looked up on first use. */
#define DRIVER_FUNCTION(name)                                           \
    ({                                                                  \
        static void *_Atomic found;                                     \
        void *library = found ? NULL : open_driver();                   \
        library ? (found = dlsym(library, name)) : found;               \
    })

/* Fails without a driver, and with one from before CUDA 12.3, which cannot name a function. */
static bool load_driver(void)
{
    void *library = open_driver();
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
