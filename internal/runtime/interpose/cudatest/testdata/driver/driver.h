// A fake libcuda.so.1 with two GPUs. It keeps the handles, the memory and a virtual clock for each stream, and asks the
// test's process to read images and to run launches.
//
// What the real driver answers with an error, so does this. What would crash or hang the real one ends the process.
#pragma once

// This declares the per-thread and the older entry points too.
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EXPORTED __attribute__((visibility("default")))

enum { DEVICES = 2, SMS = 132, DEFAULT_SHARED = 48 << 10, MOST_SHARED = 227 << 10, MOST_VARIABLES = 8, MOST_PARAMS = 24, MOST_BUFFERS = 256 };

// These are sent to the test, and device_test.go has the same layouts.
enum request { LOAD = 1, LAUNCH };

struct entry {
    char name[128];
    uint32_t params, offsets[MOST_PARAMS], sizes[MOST_PARAMS];
    uint32_t static_shared, most_threads, required_block[3];
};

struct variable {
    char name[128];
    uint32_t size;
    char initial[256];
};

struct launch {
    uint32_t code, entry, device, stream;
    uint32_t grid[3], block[3], shared, cluster[3], cooperative;
    int32_t priority, carve_out, cache_config, overlaps, padding;
    uint64_t variables[MOST_VARIABLES];
    char params[256];
};

// code is what the test found in an image.
struct code {
    uint32_t result, id, entries, variables;
    struct entry entry[12];
    struct variable variable[MOST_VARIABLES];
};

// A function's attributes are indexed by CUfunction_attribute, and its cache config follows them.
enum { CACHE_CONFIG = CU_FUNC_ATTRIBUTE_MAX };
struct attributes {
    bool set[CACHE_CONFIG + 1];
    int value[CACHE_CONFIG + 1];
};

// Each kind of handle points into a pool, whose first free place is taken next. So handles come back at once.
struct CUctx_st {
    bool live;
    int device, retained;
    unsigned long long id;
    CUresult fault;
    CUstream legacy;
};

struct CUlib_st {
    bool live;
    struct code code;
};

struct CUkern_st {
    bool live;
    CUlibrary library;
    int entry;
    struct attributes attributes[DEVICES];
};

struct CUmod_st {
    bool live;
    CUcontext context;
    CUlibrary library;
    struct code code;
    uint64_t variables[MOST_VARIABLES];
};

struct CUfunc_st {
    bool live;
    CUmodule module;
    int entry;
    struct attributes attributes;
};

struct CUstream_st {
    bool live, nonblocking, per_thread;
    CUcontext context;
    // number names it to the test: 1 and 2 are the legacy and the per-thread streams, and the rest count from 3.
    uint32_t number;
    uint64_t serial;
    pthread_t thread;
    // These count launches. The one at blocked_at runs until the host sets the flag.
    uint64_t submitted, finished, blocked_at, polls;
    volatile uint32_t *flag;
    uint64_t nanoseconds;
    CUstreamCaptureStatus capture;
    CUstreamCaptureMode mode;
    CUgraph graph;
};

struct CUevent_st {
    bool live, timed, captured;
    CUcontext context;
    CUstream stream;
    uint64_t serial, after, nanoseconds;
};

struct CUgraph_st {
    bool live;
    int nodes;
    struct node {
        CUfunction function;
        struct launch launch;
    } node[16];
};

struct buffer {
    bool live, variable;
    CUcontext context;
    size_t size;
    char *data;
};

extern struct CUctx_st contexts[8];
extern struct CUlib_st libraries[8];
extern struct CUkern_st kernels[64];
extern struct CUmod_st modules[256];
extern struct CUfunc_st functions[512];
extern struct CUstream_st streams[64];
extern struct CUevent_st events[4096];
extern struct CUgraph_st graphs[8];
extern struct buffer buffers[MOST_BUFFERS];

// syncs counts the calls that wait for the GPU by their nature, and stalls the others that had to.
extern int syncs, stalls;

#define EACH(item, pool) \
    for (__typeof__(&*pool) item = pool; item < pool + COUNT(pool); item++) \
        if (item->live)

#define NEW(pool) \
    ({ \
        size_t place = 0; \
        while (pool[place].live) \
            if (++place == COUNT(pool)) \
                misuse("too many " #pool); \
        memset(&pool[place], 0, sizeof *pool); \
        pool[place].live = true; \
        &pool[place]; \
    })

#define IN(pool, handle) ((uintptr_t)(handle) - (uintptr_t)pool < sizeof pool)

// VALID returns from the call if a handle is null or of another kind.
#define VALID(pool, handle) \
    do { \
        if (!IN(pool, handle)) \
            return CUDA_ERROR_INVALID_HANDLE; \
        if (!(handle)->live) \
            misuse("a stale handle among the " #pool); \
    } while (0)

#define TRY(call) \
    do { \
        CUresult tried = (call); \
        if (tried) \
            return tried; \
    } while (0)

// ENTER starts each call, and holds the driver's lock to its end.
#define ENTER \
    TRY(enter(__func__)); \
    __attribute__((cleanup(leave), unused)) int entered

// ENTER_CONTEXT also declares the current context.
#define ENTER_CONTEXT \
    ENTER; \
    CUcontext context; \
    TRY(current(&context))

// BOTH defines an entry point and its per-thread twin, in which the null stream is another.
#define BOTH(name, parameters, body) \
    EXPORTED CUresult name parameters \
    { \
        ENTER; \
        TRY(resolve(&stream, CU_STREAM_LEGACY)); \
        return body; \
    } \
    EXPORTED CUresult name##_ptsz parameters \
    { \
        ENTER; \
        TRY(resolve(&stream, CU_STREAM_PER_THREAD)); \
        return body; \
    }

// process.c
CUresult enter(const char *call);
void leave(int *);
_Noreturn void misuse(const char *what);
long setting(const char *variable, long otherwise);
void put(const void *data, size_t size);
void get(void *data, size_t size);
CUresult fake_counts(FILE *out);

// context.c
CUresult current(CUcontext *context);

// module.c
void unload(CUmodule module);
CUresult function_in(CUcontext context, CUkernel kernel, CUfunction *function);
int attribute_of(CUfunction function, int attribute);

// memory.c
CUdeviceptr allocate(CUcontext context, size_t size, const void *initial);
void release(struct buffer *buffer);
struct buffer *buffer_at(CUdeviceptr address);

// stream.c
CUstream new_stream(CUcontext context, uint32_t number);
// resolve replaces a special handle by its stream.
CUresult resolve(CUstream *stream, CUstream null);
void submit(CUstream stream, uint64_t nanoseconds);
CUresult synchronize(CUstream stream);
CUresult synchronize_context(CUcontext context);
// stall waits for all the context's kernels, as loading, unloading and freeing do.
void stall(CUcontext context);

// capture.c
// unsafe_call fails, and spoils the captures concerned, if one of them forbids this thread such calls.
CUresult unsafe_call(void);
// outside_capture does the same if the stream is capturing, or would wait for one that is.
CUresult outside_capture(CUstream stream);

// launch.c
CUresult run(CUstream stream, CUfunction function, struct launch launch);
