/* Stands in for the CUDA run-time and driver. No kernel runs: a launch is printed, after the checks that CUDA makes.
 * A module has a function if its name is in the uncompressed fatbin. The kernels of the tests have two parameters. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { unsigned x, y, z; } dim3;
struct fatbin { int magic, version; const struct { int magic, version; size_t bytes; } *image; };
struct function { const void *host; const char *name; struct fatbin *module; int shared, context; };
static struct function functions[1024];
static struct { char *base; size_t bytes; } allocations[64];
static struct { const char *host, *name; size_t bytes; } variables[16];
static int function_count, allocation_count, variable_count, context = 1;
static void *capturing;
static __thread int last_error;
static __thread struct { dim3 grid, block; size_t shared; void *stream; } pushed;

static struct function *add(const void *host, const char *name, struct fatbin *module)
{
    struct function *f = &functions[__atomic_fetch_add(&function_count, 1, __ATOMIC_SEQ_CST)];
    *f = (struct function){host, name, module, 48 << 10, host ? 0 : context};
    return f;
}

static struct function *of(const void *host)
{
    for (int i = 0; i < function_count; i++)
        if (functions[i].host == host)
            return &functions[i];
    abort();
}

static int start(const struct function *f, dim3 g, dim3 b, void **args, size_t shared, void *stream)
{
    if (f->context && f->context != context)
        abort();
    if (!g.x || g.y > 65535 || b.x * b.y * b.z > 1024 || shared > (size_t)f->shared || (!f->host && getenv("FAKE_REFUSES")))
        return 1;
    if (!getenv("FAKE_QUIET"))
        fprintf(stderr, f->host ? "fake: %s %u,%u,%u %u,%u,%u shared %zu stream %zu\n" : "fake: %s %u,%u,%u %u,%u,%u shared %zu stream %zu extra %u,%u,%u\n",
                f->name, g.x, g.y, g.z, b.x, b.y, b.z, shared, (size_t)stream,
                f->host ? 0 : *(unsigned *)args[2], f->host ? 0 : *(unsigned *)args[3], f->host ? 0 : *(unsigned *)args[4]);
    return 0;
}

void *__cudaRegisterFatBinary(void *fatbin) { return fatbin; }
void __cudaRegisterFunction(void *module, const void *host, char *name) { add(host, name, module); }
void __cudaRegisterVar(void *module, char *host, char *device, const char *name, int external, size_t bytes)
{
    variables[variable_count++] = (typeof(variables[0])){host, name, bytes};
}
int __cudaPushCallConfiguration(dim3 g, dim3 b, size_t shared, void *stream) { pushed = (typeof(pushed)){g, b, shared, stream}; return 0; }
int __cudaPopCallConfiguration(dim3 *g, dim3 *b, size_t *shared, void **stream)
{
    *g = pushed.grid, *b = pushed.block, *shared = pushed.shared, *stream = pushed.stream;
    return 0;
}
int __cudaGetKernel(void **handle, const void *host) { *handle = of(host); return 0; }
int cudaGetFuncBySymbol(void **function, const void *host) { *function = of(host); return 0; }

#define LAUNCH(name, function, null_stream)                                            \
    int name(const void *key, dim3 g, dim3 b, void **args, size_t shared, void *stream) \
    {                                                                                  \
        int status = start(function, g, b, args, shared, stream ? stream : null_stream); \
        return status ? last_error = status : 0;                                       \
    }
LAUNCH(cudaLaunchKernel, of(key), NULL)
LAUNCH(cudaLaunchKernel_ptsz, of(key), (void *)2)
LAUNCH(__cudaLaunchKernel, key, NULL)
LAUNCH(__cudaLaunchKernel_ptsz, key, (void *)2)

int cudaMalloc(void **p, size_t bytes)
{
    int i = __atomic_fetch_add(&allocation_count, 1, __ATOMIC_SEQ_CST);
    allocations[i].bytes = bytes;
    *p = allocations[i].base = calloc(1, bytes);
    return 0;
}
int cudaMemcpy(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); return 0; }
int cudaMemcpy_ptds(void *to, const void *from, size_t bytes) { return cudaMemcpy(to, from, bytes); }
int cudaMemcpyToSymbol(void *to, const void *from, size_t bytes) { return cudaMemcpy(to, from, bytes); }
int cudaFuncSetAttribute(const void *host, int attribute, int value) { of(host)->shared = value; return 0; }
int cudaStreamCreateWithFlags(void **stream) { *stream = (void *)77; return 0; }
int cudaStreamBeginCapture(void *stream) { capturing = stream; return 0; }
int cudaStreamEndCapture(void) { capturing = NULL; return 0; }
int cudaDeviceReset(void) { context++; return 0; }
int cudaPeekAtLastError(void) { return last_error; }
int cudaGetLastError(void) { int error = last_error; last_error = 0; return error; }
const char *cudaGetErrorString(void) { return "a fake error"; }

#define NOTHING(name) int name(void) { return 0; }
NOTHING(__cudaRegisterFatBinaryEnd) NOTHING(__cudaUnregisterFatBinary) NOTHING(__cudaInitModule) NOTHING(cudaGetDevice)
NOTHING(cudaSetDevice) NOTHING(cudaMemset) NOTHING(cudaDeviceSynchronize) NOTHING(cudaFuncGetAttributes) NOTHING(cudaGraphInstantiate)
NOTHING(cudaGraphLaunch) NOTHING(cudaEventCreate) NOTHING(cudaEventRecord) NOTHING(cudaEventElapsedTime) NOTHING(cudaLaunchKernelExC)
NOTHING(cuCtxGetDevice) NOTHING(cuStreamSynchronize)

static int ampere(void) { return getenv("FAKE_AMPERE") && *getenv("FAKE_AMPERE"); }
int cuCtxGetId(void *c, unsigned long long *id) { *id = context; return 0; }
int cuDeviceGetAttribute(int *value, int attribute) { *value = attribute == 76 ? 0 : ampere() ? 8 : 9; return 0; }
int cuDeviceGetName(char *name) { strcpy(name, ampere() ? "NVIDIA A100-SXM4-80GB" : "NVIDIA H100 80GB HBM3"); return 0; }
int cuKernelGetFunction(const void **function, const void *handle) { *function = handle; return 0; }
int cuFuncGetName(const char **name, struct function *f) { *name = f->name; return 0; }
int cuFuncGetModule(void **module, struct function *f) { *module = f->module; return 0; }
int cuFuncGetAttribute(int *value, int attribute, struct function *f) { *value = attribute == 0 ? 1024 : attribute == 8 ? f->shared : -1; return 0; }
int cuFuncSetAttribute(struct function *f, int attribute, int value) { f->shared = value; return 0; }
int cuStreamIsCapturing(void *stream, int *status) { *status = stream && stream == capturing; return 0; }
int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) { return cudaMemcpy(to, from, bytes); }

int cuModuleGetFunction(void **function, struct fatbin *module, const char *name)
{
    if (!memmem(module->image + 1, module->image->bytes, name, strlen(name)))
        return 500;
    *function = add(NULL, name, module);
    return 0;
}

int cuModuleGetGlobal_v2(const void **at, size_t *bytes, void *module, const char *name)
{
    for (int i = 0; i < variable_count; i++)
        if (!strcmp(variables[i].name, name))
            return *at = variables[i].host, *bytes = variables[i].bytes, 0;
    return 500;
}

int cuMemGetAddressRange_v2(char **base, size_t *bytes, const char *p)
{
    for (int i = 0; i < allocation_count; i++)
        if (p >= allocations[i].base && p < allocations[i].base + allocations[i].bytes)
            return *base = allocations[i].base, *bytes = allocations[i].bytes, 0;
    return 500;
}

int cuLaunchKernel(void *f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared, void *stream, void **args)
{
    return start(f, (dim3){gx, gy, gz}, (dim3){bx, by, bz}, args, shared, stream);
}
