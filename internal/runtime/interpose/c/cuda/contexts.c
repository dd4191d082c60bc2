// Follows the program's contexts. A handle may serve one context after another, so they are told apart by their ids.
#define _GNU_SOURCE
#include "cuda_front.h"

// lock is for adding to the list, which is read without it.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct context *_Atomic contexts;
// A forked child cannot use its parent's contexts, whose locks may be held.
static bool is_forked;

struct context *first_context(void) { return is_forked ? NULL : contexts; }

static void note_fork(void) { is_forked = true; }

// The driver's ids may start at 0, and those here never do.
static uint64_t id_of(CUcontext handle)
{
    uint64_t id;
    return DRIVER(cuCtxGetId)(handle, &id) ? 0 : id + 1;
}

static struct context *with_id(uint64_t id)
{
    struct context *context = contexts;
    while (context && context->id != id)
        context = context->next;
    return context;
}

static void describe(struct context *context)
{
    // These are the CUdevice_attribute of each figure after the driver's version.
    static const int attributes[] = {75, 76, 16, 13, 36, 37, 38, 39, 106, 81, 111, 87};
    int figures[1 + COUNT(attributes)] = {0};
    _Static_assert(sizeof figures == sizeof context->figures, "each figure has an attribute");
    DRIVER(cuCtxGetCurrent)(&context->handle);
    DRIVER(cuCtxGetDevice)(&context->device);
    DRIVER(cuDeviceGetName)(context->device_name, sizeof context->device_name - 1, context->device);
    DRIVER(cuDriverGetVersion)(figures);
    for (size_t i = 0; i < COUNT(attributes); i++)
        if (DRIVER(cuDeviceGetAttribute)(&figures[1 + i], attributes[i], context->device))
            figures[1 + i] = 0;
    memcpy(&context->figures, figures, sizeof figures);
}

static void finish(void)
{
    if (!may_finish())
        return;
    INSIDE;
    tell(EXITING, NULL, 0);
    FOR_CONTEXTS(context) report_kernels(context);
}

static struct context *add(uint64_t id)
{
    if (!contexts) {
        at_exit(finish);
        pthread_atfork(NULL, NULL, note_fork);
    }
    struct context *context = with_id(0);
    if (!context && (context = malloc(sizeof *context))) {
        *context = (struct context){.next = contexts, .gate = PTHREAD_RWLOCK_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};
        contexts = context;
    }
    if (context) {
        describe(context);
        context->id = id;
    }
    return context;
}

struct context *current_context(void)
{
    const uint64_t id = is_enabled() && !is_forked ? id_of(NULL) : 0;
    struct context *context = id ? with_id(id) : NULL;
    if (context || !id)
        return context;
    pthread_mutex_lock(&lock);
    if (!(context = with_id(id)))
        context = add(id);
    pthread_mutex_unlock(&lock);
    return context;
}

bool enter_context(struct context *context) { return context->handle && id_of(context->handle) == context->id && !DRIVER(cuCtxPushCurrent_v2)(context->handle); }

void leave_context(void) { DRIVER(cuCtxPopCurrent_v2)(&(CUcontext){0}); }

int relax_capture_mode(void)
{
    int mode = CAPTURE_MODE_RELAXED;
    DRIVER(cuThreadExchangeStreamCaptureMode)(&mode);
    return mode;
}

void restore_capture_mode(int *mode) { DRIVER(cuThreadExchangeStreamCaptureMode)(mode); }

// forget is for a context that has ended, and has taken its modules, streams and events with it.
static void forget(struct context *context)
{
    context->handle = NULL;
    forget_kernels(context, NULL);
    drop_timings(context, NULL);
    forget_modules(context);
    forget_streams(context);
    context->id = 0;
}

static CUresult destroy(CUresult (*real)(CUcontext), CUcontext handle)
{
    INSIDE;
    struct context *ending = NULL;
    FOR_CONTEXTS(context)
    {
        if (handle && context->handle == handle)
            report_kernels(ending = context);
    }
    const CUresult status = real(handle);
    if (ending && !status)
        forget(ending);
    return status;
}

CUresult cuCtxDestroy(CUcontext handle) { return destroy(DRIVER(cuCtxDestroy), handle); }
CUresult cuCtxDestroy_v2(CUcontext handle) { return destroy(DRIVER(cuCtxDestroy_v2), handle); }

// end_primary makes a call that may end a device's primary context. That one's handle stays valid, but loses its id.
static CUresult end_primary(CUresult (*real)(CUdevice), CUdevice device, bool is_reset)
{
    INSIDE;
    FOR_CONTEXTS(context)
    {
        if (context->device == device && (is_reset || context->timings))
            report_kernels(context);
    }
    const CUresult status = real(device);
    FOR_CONTEXTS(context)
    {
        if (!status && context->device == device && context->handle && id_of(context->handle) != context->id)
            forget(context);
    }
    return status;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) { return end_primary(DRIVER(cuDevicePrimaryCtxRelease), device, false); }
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) { return end_primary(DRIVER(cuDevicePrimaryCtxRelease_v2), device, false); }
CUresult cuDevicePrimaryCtxReset(CUdevice device) { return end_primary(DRIVER(cuDevicePrimaryCtxReset), device, true); }
CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) { return end_primary(DRIVER(cuDevicePrimaryCtxReset_v2), device, true); }
