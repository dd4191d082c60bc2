/* Stands in for the CUDA run-time and driver. No kernel runs: a launch is printed, after the checks that CUDA makes.
 * A module has a function if its name is in the uncompressed fatbin. The kernels of the tests have two parameters. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { unsigned x, y, z; } dim3;
struct fatbin { int magic, version; const struct { int magic, version; size_t bytes; } *image; };
enum { THREADS = 0, DYNAMIC = 8, CARVEOUT, MUST_CLUSTER, WIDTH, HEIGHT, DEPTH, CACHE_CONFIG = 16, SETTINGS, DEVICES = 2 };
struct settings { int values[SETTINGS], given[SETTINGS]; };
/* A kernel has a function in each device's context, whose settings override the kernel's. A variant has no host function. */
struct function { struct kernel *kernel; int device, context; struct settings own; };
struct kernel { struct kernel *next; const void *host; const char *name; struct fatbin *module; struct settings on[DEVICES]; struct function in[DEVICES]; };
static struct kernel *kernels;
static struct { char *base; size_t bytes; } allocations[64];
static struct { const char *host, *name; size_t bytes; } variables[16];
static int allocation_count, variable_count, contexts[DEVICES] = {1, 2}, unloaded;
static void *capturing;
static const struct function *captured;
static __thread int last_error, device;
static __thread struct { dim3 grid, block; size_t shared; void *stream; } pushed;

static struct kernel *add(const void *host, const char *name, struct fatbin *module)
{
    struct kernel *k = malloc(sizeof *k);
    *k = (struct kernel){kernels, host, name, module};
    for (int d = 0; d < DEVICES; d++)
        k->in[d] = (struct function){k, d, host ? 0 : contexts[d]};
    while (!__atomic_compare_exchange_n(&kernels, &k->next, k, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {}
    return k;
}

/* The key is a host function or a handle. */
static struct function *of(const void *key)
{
    for (struct kernel *k = kernels; k; k = k->next)
        if (k->host == key || k == key)
            return &k->in[device];
    abort();
}

static int set(struct settings *s, int setting, int value) { s->values[setting] = value, s->given[setting] = 1; return 0; }

static int get(const struct function *f, int setting)
{
    static const int defaults[SETTINGS] = {[THREADS] = 1024, [DYNAMIC] = 48 << 10, [CARVEOUT] = -1};
    const struct settings *s = f->own.given[setting] ? &f->own : &f->kernel->on[f->device];
    return s->given[setting] ? s->values[setting] : defaults[setting];
}

static int suits_clusters(const struct function *f, dim3 g)
{
    const int x = get(f, WIDTH), y = get(f, HEIGHT), z = get(f, DEPTH);
    return x && y && z ? g.x % x == 0 && g.y % y == 0 && g.z % z == 0 : !x && !y && !z && !get(f, MUST_CLUSTER);
}

static int start(const struct function *f, dim3 g, dim3 b, void **args, size_t shared, void *stream)
{
    const int variant = !f->kernel->host;
    if (f->device != device || (variant && (f->context != contexts[device] || unloaded)))
        abort();
    if (unloaded || !g.x || g.y > 65535 || b.x * b.y * b.z > 1024 || b.z > 64 || shared > (size_t)get(f, DYNAMIC) || !suits_clusters(f, g) ||
        (variant && getenv("FAKE_REFUSES")))
        return 1;
    if (stream && stream == capturing)
        captured = f;
    if (getenv("FAKE_PREFERENCES"))
        printf("fake: carve-out %d, cache config %d\n", get(f, CARVEOUT), get(f, CACHE_CONFIG));
    if (!getenv("FAKE_QUIET"))
        fprintf(stderr, variant ? "fake: %s %u,%u,%u %u,%u,%u shared %zu stream %zu extra %u,%u,%u\n" : "fake: %s %u,%u,%u %u,%u,%u shared %zu stream %zu\n",
                f->kernel->name, g.x, g.y, g.z, b.x, b.y, b.z, shared, (size_t)stream,
                variant ? *(unsigned *)args[2] : 0, variant ? *(unsigned *)args[3] : 0, variant ? *(unsigned *)args[4] : 0);
    return 0;
}

void *__cudaRegisterFatBinary(void *fatbin) { return fatbin; }
void __cudaUnregisterFatBinary(void) { unloaded = 1; }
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
int cudaGetKernel(void **handle, const void *host) { *handle = of(host)->kernel; return 0; }
int __cudaGetKernel(void **handle, const void *host) { return cudaGetKernel(handle, host); }
int cudaGetFuncBySymbol(void **function, const void *host) { return of(host)->kernel == host ? last_error = 98 : (*function = of(host), 0); }

#define LAUNCH(name, null_stream)                                                       \
    int name(const void *key, dim3 g, dim3 b, void **args, size_t shared, void *stream) \
    {                                                                                   \
        int status = start(of(key), g, b, args, shared, stream ? stream : null_stream); \
        return status ? last_error = status : 0;                                        \
    }
LAUNCH(cudaLaunchKernel, NULL)
LAUNCH(cudaLaunchKernel_ptsz, (void *)2)
LAUNCH(__cudaLaunchKernel, NULL)
LAUNCH(__cudaLaunchKernel_ptsz, (void *)2)

struct attribute { int id; _Alignas(8) int value[16]; };
enum { COOPERATIVE = 2, RESIDENT_THREADS = 2048 };

static int start_with(const struct attribute *attributes, unsigned count, const struct function *f, dim3 g, dim3 b, void **args, size_t shared, void *stream)
{
    char ids[99] = "";
    for (unsigned i = 0; i < count; i++) {
        if (attributes[i].id == COOPERATIVE && g.x > 132 * (RESIDENT_THREADS / b.x))
            return 720;
        sprintf(ids + strlen(ids), " %d", attributes[i].id);
    }
    if (count && !getenv("FAKE_QUIET"))
        fprintf(stderr, "fake: attributes%s\n", ids);
    return start(f, g, b, args, shared, stream);
}

struct config { dim3 grid, block; size_t shared; void *stream; const struct attribute *attributes; unsigned count; };
#define EXTENDED(suffix, null_stream)                                                                                                \
    int cudaLaunchKernelExC##suffix(const struct config *c, const void *key, void **args)                                            \
    {                                                                                                                                \
        int status = start_with(c->attributes, c->count, of(key), c->grid, c->block, args, c->shared, c->stream ?: null_stream);     \
        return status ? last_error = status : 0;                                                                                     \
    }                                                                                                                                \
    int cudaLaunchCooperativeKernel##suffix(const void *key, dim3 g, dim3 b, void **args, size_t shared, void *stream)               \
    {                                                                                                                                \
        return cudaLaunchKernelExC##suffix(&(struct config){g, b, shared, stream, &(struct attribute){COOPERATIVE, {1}}, 1}, key, args);   \
    }
EXTENDED(, NULL)
EXTENDED(_ptsz, (void *)2)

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
int cudaFuncSetAttribute(const void *key, int attribute, int value) { return set(&of(key)->own, attribute, value); }
int cudaFuncSetCacheConfig(const void *key, int value) { return set(&of(key)->kernel->on[device], CACHE_CONFIG, value); }
int cudaGetDeviceCount(int *count) { *count = DEVICES; return 0; }
int cudaGetDevice(int *current) { *current = device; return 0; }
int cudaSetDevice(int current) { device = current; return 0; }
int cudaStreamCreateWithFlags(void **stream) { *stream = (void *)77; return 0; }
int cudaStreamBeginCapture(void *stream) { capturing = stream; return 0; }
int cudaStreamEndCapture(void) { capturing = NULL; return 0; }
int cudaDeviceReset(void)
{
    contexts[device] += DEVICES;
    for (struct kernel *k = kernels; k; k = k->next)
        k->in[device].own = (struct settings){0};
    return 0;
}
int cudaPeekAtLastError(void) { return last_error; }
int cudaGetLastError(void) { int error = last_error; last_error = 0; return error; }
const char *cudaGetErrorString(void) { return "a fake error"; }

#define NOTHING(name) int name(void) { return 0; }
NOTHING(__cudaRegisterFatBinaryEnd) NOTHING(__cudaInitModule) NOTHING(cudaGraphGetNodes)
NOTHING(cudaMemset) NOTHING(cudaDeviceSynchronize) NOTHING(cudaFuncGetAttributes) NOTHING(cudaGraphInstantiate)
NOTHING(cudaGraphLaunch) NOTHING(cudaEventCreate) NOTHING(cudaEventRecord) NOTHING(cudaEventElapsedTime) NOTHING(cudaEventCreateWithFlags)
NOTHING(cuStreamSynchronize)

/* FAKE_GPU is the architecture, the SMs and the name. */
static struct gpu { int arch, sms; char name[99]; } gpu(void)
{
    struct gpu g = {90, 132, "NVIDIA H100 80GB HBM3"};
    sscanf(getenv("FAKE_GPU") ?: "", "%d %d %98[^\n]", &g.arch, &g.sms, g.name);
    return g;
}

int cuCtxGetId(void *c, unsigned long long *id) { *id = contexts[device]; return 0; }
int cuCtxGetDevice(int *current) { return cudaGetDevice(current); }
int cuDeviceGetAttribute(int *value, int attribute)
{
    const int values[128] = {[13] = 1500000, [16] = gpu().sms, [36] = 6000000, [37] = 384, [38] = 5 << 20, [75] = gpu().arch / 10, [76] = gpu().arch % 10, [97] = 99 << 10};
    *value = values[attribute];
    return !*value && attribute != 76;
}
int cuDeviceGetName(char *name) { strcpy(name, gpu().name); return 0; }
int cuKernelGetFunction(const void **function, struct kernel *k) { *function = &k->in[device]; return 0; }
int cuKernelGetName(const char **name, struct kernel *k) { *name = k->name; return 0; }
int cuKernelSetAttribute(int attribute, int value, struct kernel *k, int on) { return set(&k->on[on], attribute, value); }
int cuKernelSetCacheConfig(struct kernel *k, int value, int on) { return set(&k->on[on], CACHE_CONFIG, value); }
int cuFuncGetName(const char **name, struct function *f) { *name = f->kernel->name; return 0; }
int cuFuncGetModule(void **module, struct function *f) { *module = f->kernel->module; return 0; }
int cuFuncGetAttribute(int *value, int attribute, struct function *f) { *value = get(f, attribute); return 0; }
int cuFuncSetAttribute(struct function *f, int attribute, int value) { return set(&f->own, attribute, value); }
int cuFuncSetCacheConfig(struct function *f, int value) { return set(&f->own, CACHE_CONFIG, value); }
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, struct function *f, int threads)
{
    *blocks = RESIDENT_THREADS / threads + get(f, CACHE_CONFIG);
    return 0;
}
int cuGraphKernelNodeGetParams_v2(void *node, const struct function **first_field) { *first_field = captured; return 0; }
int cuStreamIsCapturing(void *stream, int *status) { *status = stream && stream == capturing; return 0; }
int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) { return cudaMemcpy(to, from, bytes); }

int cuModuleGetFunction(void **function, struct fatbin *module, const char *name)
{
    for (struct kernel *k = kernels; k; k = k->next)
        if (k->host && k->module == module && !strcmp(k->name, name))
            return *function = &k->in[device], 0;
    if (!memmem(module->image + 1, module->image->bytes, name, strlen(name)))
        return 500;
    *function = &add(NULL, name, module)->in[device];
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

struct driver_config { dim3 grid, block; unsigned shared; void *stream; const struct attribute *attributes; unsigned count; };
int cuLaunchKernelEx(const struct driver_config *c, void *f, void **args)
{
    return start_with(c->attributes, c->count, f, c->grid, c->block, args, c->shared, c->stream);
}

/* With FAKE_GPU, coarsen itself finds the device. It looks up more calls than it then makes. */
int cuInit(void) { return getenv("FAKE_GPU") && *getenv("FAKE_GPU") ? 0 : 100; }
int cuDeviceGetCount(int *count) { return cudaGetDeviceCount(count); }
NOTHING(cuDriverGetVersion) NOTHING(cuGetErrorName) NOTHING(cuDeviceGet) NOTHING(cuDeviceTotalMem_v2) NOTHING(cuDevicePrimaryCtxRetain)
NOTHING(cuDevicePrimaryCtxRelease_v2) NOTHING(cuCtxSetCurrent) NOTHING(cuCtxSynchronize) NOTHING(cuCtxSetLimit) NOTHING(cuMemAlloc_v2)
NOTHING(cuMemFree_v2) NOTHING(cuMemHostAlloc) NOTHING(cuMemHostGetDevicePointer_v2) NOTHING(cuMemcpyHtoD_v2) NOTHING(cuMemcpyDtoDAsync_v2)
NOTHING(cuMemsetD8Async) NOTHING(cuModuleLoadDataEx) NOTHING(cuModuleUnload) NOTHING(cuLaunchCooperativeKernel) NOTHING(cuEventCreate)
NOTHING(cuEventRecord) NOTHING(cuEventElapsedTime)
/* NVRTC asks for this, to reach the driver's cache. */
int cuGetExportTable(void) { return 1; }
