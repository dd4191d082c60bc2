// Finds a time when nothing runs in a context. To load a module waits for running kernels, and keeps other calls waiting
// meanwhile, so it would hang a program whose kernel waits for the host.
//
// A thread's own default stream cannot be asked by another thread, nor one that has been destroyed by any. Such a stream
// is unseen, and counts as busy until its thread finds it done, or the whole context has been synchronised.
#define _GNU_SOURCE
#include <time.h>

#include "cuda_front.h"

struct stream {
    struct stream *next;
    CUstream handle;
};

// The context and the epoch in which this thread's default stream is among the unseen ones.
static OWN struct {
    uint64_t context;
    unsigned epoch;
} mine;

// A green context runs its kernels in another context's name, where they cannot be seen.
static _Atomic bool has_green_context;

static bool is_mine_unseen(const struct context *context) { return mine.context == context->id && mine.epoch == context->epoch; }

void note_work(struct context *context, CUstream stream)
{
    if (stream != PER_THREAD_STREAM)
        return;
    context->unseen_launches++;
    if (!is_mine_unseen(context)) {
        mine.context = context->id;
        mine.epoch = context->epoch;
        context->unseen_streams++;
    }
}

// note_mine_done is called with the gate held.
static void note_mine_done(struct context *context)
{
    if (is_mine_unseen(context)) {
        mine.context = 0;
        context->unseen_streams--;
    }
}

_Atomic bool has_captured;

bool is_captured(CUstream stream)
{
    int status;
    return DRIVER(cuStreamIsCapturing)(stream, &status) || status;
}

// destroyed counts streams, whose handles may then serve others.
static _Atomic unsigned destroyed;

bool is_in_context(const struct context *context, CUstream stream)
{
    static OWN struct {
        CUstream stream;
        uint64_t context;
        unsigned destroyed;
    } last;
    const unsigned count = destroyed;
    if (stream == LEGACY_STREAM || stream == PER_THREAD_STREAM || (last.stream == stream && last.context == context->id && last.destroyed == count))
        return true;
    CUcontext owner;
    if (DRIVER(cuStreamGetCtx)(stream, &owner) || owner != context->handle)
        return false;
    last = (__typeof__(last)){stream, context->id, count};
    return true;
}

// To ask a stream that is being captured would spoil the capture.
static bool is_done(CUstream stream) { return !is_captured(stream) && !DRIVER(cuStreamQuery)(stream); }

static bool is_idle(struct context *context)
{
    RELAXED;
    if (is_mine_unseen(context) && is_done(PER_THREAD_STREAM))
        note_mine_done(context);
    bool idle = !context->unseen_streams && is_done(LEGACY_STREAM);
    for (const struct stream *stream = context->streams; idle && stream; stream = stream->next)
        idle = is_done(stream->handle);
    return idle;
}

static bool try_hold(struct context *context)
{
    if (pthread_rwlock_trywrlock(&context->gate))
        return false;
    if (is_idle(context))
        return true;
    pthread_rwlock_unlock(&context->gate);
    return false;
}

// A program that runs far ahead of its GPU never finds it idle. A launch then waits for the work before it, which keeps
// the GPU busy meanwhile. All such waits take at most FIRST_ALLOWANCE and a SHARE of the time since the first, and
// after one in vain the next starts only when it may take twice as long.
#define FIRST_ALLOWANCE (100 * MILLISECOND)
#define PATIENT_ALLOWANCE (2 * SECOND)
#define POLL (50 * MICROSECOND)
enum { SHARE = 33 };

static bool wait_and_hold(struct context *context)
{
    static atomic_flag is_waiting = ATOMIC_FLAG_INIT;
    static uint64_t first, spent, least = MILLISECOND;
    if (atomic_flag_test_and_set(&is_waiting))
        return false;
    const uint64_t start = now();
    first = first ? first : start;
    const uint64_t earned = (settings.patient ? PATIENT_ALLOWANCE : FIRST_ALLOWANCE) + (start - first) / SHARE;
    bool held = false;
    if (earned >= spent + least) {
        while (!(held = try_hold(context)) && now() - start < earned - spent)
            nanosleep(&(struct timespec){.tv_nsec = POLL}, NULL);
        const uint64_t waited = now() - start;
        least = held ? MILLISECOND : 2 * waited;
        // A patient program does not count the waits that end well.
        spent += held && settings.patient ? 0 : waited;
    }
    atomic_flag_clear(&is_waiting);
    return held;
}

bool hold_idle(struct context *context, bool wait) { return !has_green_context && (try_hold(context) || (wait && wait_and_hold(context))); }

void forget_streams(struct context *context)
{
    for (struct stream *stream; (stream = context->streams); free(stream))
        context->streams = stream->next;
    context->unseen_streams = 0;
    context->epoch++;
}

static CUresult created(CUresult status, const CUstream *handle)
{
    INSIDE;
    struct context *context = status ? NULL : current_context();
    if (!context)
        return status;
    struct stream *stream = malloc(sizeof *stream);
    pthread_rwlock_rdlock(&context->gate);
    pthread_mutex_lock(&context->lock);
    if (stream) {
        *stream = (struct stream){context->streams, *handle};
        context->streams = stream;
    }
    pthread_mutex_unlock(&context->lock);
    pthread_rwlock_unlock(&context->gate);
    return status;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) { return created(DRIVER(cuStreamCreate)(stream, flags), stream); }

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority)
{
    return created(DRIVER(cuStreamCreateWithPriority)(stream, flags, priority), stream);
}

static void forget_stream(CUstream handle)
{
    INSIDE;
    destroyed++;
    FOR_CONTEXTS(context)
    {
        pthread_rwlock_rdlock(&context->gate);
        pthread_mutex_lock(&context->lock);
        struct stream **at = &context->streams, *stream;
        while (*at && (*at)->handle != handle)
            at = &(*at)->next;
        if ((stream = *at))
            *at = stream->next;
        pthread_mutex_unlock(&context->lock);
        if (stream) {
            RELAXED;
            if (!is_done(handle)) {
                context->unseen_launches++;
                context->unseen_streams++;
            }
        }
        pthread_rwlock_unlock(&context->gate);
        free(stream);
    }
}

CUresult cuStreamDestroy(CUstream stream)
{
    forget_stream(stream);
    return DRIVER(cuStreamDestroy)(stream);
}

CUresult cuStreamDestroy_v2(CUstream stream)
{
    forget_stream(stream);
    return DRIVER(cuStreamDestroy_v2)(stream);
}

static CUresult synchronised(CUresult status, CUstream stream)
{
    INSIDE;
    struct context *context = !status && stream == PER_THREAD_STREAM ? current_context() : NULL;
    if (context) {
        pthread_rwlock_rdlock(&context->gate);
        note_mine_done(context);
        pthread_rwlock_unlock(&context->gate);
    }
    return status;
}

CUresult cuStreamSynchronize(CUstream stream) { return synchronised(DRIVER(cuStreamSynchronize)(stream), stream); }
CUresult cuStreamSynchronize_ptsz(CUstream stream) { return synchronised(DRIVER(cuStreamSynchronize_ptsz)(stream), stream ? stream : PER_THREAD_STREAM); }

// all_done ends an epoch, unless more unseen work came while the context was being synchronised.
static CUresult all_done(struct context *context, unsigned launches_before, CUresult status)
{
    INSIDE;
    if (context && !status && context->unseen_streams && !pthread_rwlock_trywrlock(&context->gate)) {
        if (context->unseen_launches == launches_before) {
            context->unseen_streams = 0;
            context->epoch++;
        }
        pthread_rwlock_unlock(&context->gate);
    }
    return status;
}

CUresult cuCtxSynchronize(void)
{
    struct context *context = current_context();
    const unsigned before = context ? context->unseen_launches : 0;
    return all_done(context, before, DRIVER(cuCtxSynchronize)());
}

CUresult cuCtxSynchronize_v2(CUcontext handle)
{
    struct context *context = current_context();
    const unsigned before = context ? context->unseen_launches : 0;
    return all_done(context && (!handle || handle == context->handle) ? context : NULL, before, DRIVER(cuCtxSynchronize_v2)(handle));
}

// GATED makes a call that starts work or a capture in a stream, which must not happen while the context is taken to be idle.
#define GATED(stream, call) \
    ({ \
        INSIDE; \
        struct context *context = current_context(); \
        if (context) \
            pthread_rwlock_rdlock(&context->gate); \
        const CUresult status = call; \
        if (context) { \
            note_work(context, stream); \
            pthread_rwlock_unlock(&context->gate); \
        } \
        status; \
    })

#define CAPTURING(call) ({ has_captured = true; GATED(NULL, call); })

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) { return GATED(stream, DRIVER(cuGraphLaunch)(graph, stream)); }
CUresult cuGraphLaunch_ptsz(CUgraphExec graph, CUstream stream) { return GATED(stream ? stream : PER_THREAD_STREAM, DRIVER(cuGraphLaunch_ptsz)(graph, stream)); }
CUresult cuStreamBeginCapture_v2(CUstream stream, int mode) { return CAPTURING(DRIVER(cuStreamBeginCapture_v2)(stream, mode)); }
CUresult cuStreamBeginCapture_v2_ptsz(CUstream stream, int mode) { return CAPTURING(DRIVER(cuStreamBeginCapture_v2_ptsz)(stream, mode)); }

CUresult cuStreamBeginCaptureToGraph(CUstream stream, void *graph, const void *nodes, const void *edges, size_t count, int mode)
{
    return CAPTURING(DRIVER(cuStreamBeginCaptureToGraph)(stream, graph, nodes, edges, count, mode));
}

CUresult cuStreamBeginCaptureToGraph_ptsz(CUstream stream, void *graph, const void *nodes, const void *edges, size_t count, int mode)
{
    return CAPTURING(DRIVER(cuStreamBeginCaptureToGraph_ptsz)(stream, graph, nodes, edges, count, mode));
}

CUresult cuGreenCtxCreate(void **green, void *resources, CUdevice device, unsigned flags)
{
    has_green_context = true;
    return DRIVER(cuGreenCtxCreate)(green, resources, device, flags);
}
