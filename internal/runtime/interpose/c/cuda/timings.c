// Times launches between two events, which are read at later launches, once they have completed.
#define _GNU_SOURCE
#include "cuda_front.h"

// After a timing that has not completed, none is asked about for this long.
#define REST (20 * MICROSECOND)

struct timing {
    struct timing *next;
    CUevent start, stop;
    CUstream stream;
    struct turn turn;
};

// These three are called with the context's lock held.

static void spare(struct context *context, struct timing *timing)
{
    timing->next = context->spare_timings;
    context->spare_timings = timing;
}

static void append(struct context *context, struct timing *timing)
{
    timing->next = NULL;
    if (context->timings)
        context->last_timing->next = timing;
    else
        context->timings = timing;
    context->last_timing = timing;
}

static bool read_timing(struct context *context, struct timing *timing)
{
    float milliseconds = 0;
    const CUresult status = DRIVER(cuEventQuery)(timing->stop);
    if (status == NOT_READY)
        return false;
    const bool known = !status && !DRIVER(cuEventElapsedTime)(&milliseconds, timing->start, timing->stop) && milliseconds > 0;
    end_trial(&timing->turn, known ? (uint64_t)(milliseconds * 1e6) : 0);
    spare(context, timing);
    return true;
}

static void give_up(struct context *context, struct timing *timing)
{
    if (!timing)
        return;
    pthread_mutex_lock(&context->lock);
    spare(context, timing);
    pthread_mutex_unlock(&context->lock);
}

// start_timing puts an event into the stream, and returns NULL if it cannot.
static struct timing *start_timing(struct context *context, CUstream stream)
{
    pthread_mutex_lock(&context->lock);
    struct timing *timing = context->spare_timings;
    if (timing)
        context->spare_timings = timing->next;
    pthread_mutex_unlock(&context->lock);
    if (!timing && !(timing = calloc(1, sizeof *timing)))
        return NULL;
    if ((timing->start || !DRIVER(cuEventCreate)(&timing->start, 0)) && (timing->stop || !DRIVER(cuEventCreate)(&timing->stop, 0)) &&
        !DRIVER(cuEventRecord)(timing->start, timing->stream = stream))
        return timing;
    give_up(context, timing);
    return NULL;
}

// A span counts only if all its launches run its arm, in one stream.
struct timing *time_turn(struct context *context, struct kernel_site *at, const struct turn *turn, CUstream stream, bool runs_its_arm)
{
    if (!turn->span)
        return turn->timed && runs_its_arm ? start_timing(context, stream) : NULL;
    struct timing *timing = atomic_exchange(&at->span, NULL);
    if (turn->opens || !runs_its_arm || (timing && timing->stream != stream)) {
        give_up(context, timing);
        timing = turn->opens && runs_its_arm ? start_timing(context, stream) : NULL;
    }
    if (turn->timed)
        return timing;
    give_up(context, atomic_exchange(&at->span, timing));
    return NULL;
}

void drop_span(struct context *context, struct kernel_site *at) { give_up(context, atomic_exchange(&at->span, NULL)); }

void stop_timing(struct context *context, struct timing *timing, CUstream stream, const struct turn *turn, bool ran)
{
    ran = ran && timing && !DRIVER(cuEventRecord)(timing->stop, stream);
    pthread_mutex_lock(&context->lock);
    if (ran) {
        timing->turn = *turn;
        append(context, timing);
    } else if (timing) {
        spare(context, timing);
    }
    pthread_mutex_unlock(&context->lock);
    if (!ran)
        end_trial(turn, 0);
}

// A timing that has not completed goes to the back, or a long kernel would hold up those of other streams.
void harvest(struct context *context, bool all)
{
    if (!context->timings || (all ? pthread_mutex_lock(&context->lock) : now() < context->next_harvest || pthread_mutex_trylock(&context->lock)))
        return;
    RELAXED;
    const struct timing *last = context->last_timing;
    for (struct timing *timing; (timing = context->timings);) {
        context->timings = timing->next;
        const bool was_read = read_timing(context, timing);
        if (!was_read) {
            append(context, timing);
            context->next_harvest = now() + REST;
        }
        if (timing == last || (!was_read && !all))
            break;
    }
    pthread_mutex_unlock(&context->lock);
}

void drop_timings(struct context *context, const struct site *site)
{
    pthread_mutex_lock(&context->lock);
    for (struct timing *timing = atomic_exchange(&context->timings, NULL), *next; timing; timing = next) {
        next = timing->next;
        (timing->turn.site == site ? spare : append)(context, timing);
    }
    for (struct timing *timing; !site && (timing = context->spare_timings); free(timing))
        context->spare_timings = timing->next;
    pthread_mutex_unlock(&context->lock);
}
