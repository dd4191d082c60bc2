// Obeys the helper's orders, and reports on them.
#define _GNU_SOURCE
#include "site.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "log.h"

// How long a first launch waits for its order. Without patience, the helper has only to look into its cache.
#define GLANCE (100 * MILLISECOND)
#define PATIENCE (60 * SECOND)

// lock guards the list, and the fields of each site that are for this file. Nothing is sent while it is held.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ordered;
static struct site *sites;
static bool helper_is_lost;
// After a wait in vain there are no more, until the helper is heard from.
static bool helper_is_late;

_Atomic unsigned arrivals;

static void hold(void) { pthread_mutex_lock(&lock); }
static void release(void) { pthread_mutex_unlock(&lock); }

static void init_condition(void)
{
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&ordered, &steady);
}

static void release_in_child(void)
{
    init_condition();
    release();
}

static void prepare(void)
{
    init_condition();
    pthread_atfork(hold, release, release_in_child);
}

uint64_t new_id(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

static void ask(const struct question *question, const char *kernel, const char *device, const struct iovec *arguments)
{
    const uint32_t count = question->argument_count;
    uint32_t sizes[count + 1];
    struct iovec parts[count + 4];
    parts[0] = (struct iovec)PART(*question);
    parts[1] = (struct iovec)TEXT_PART(kernel);
    parts[2] = (struct iovec)TEXT_PART(device);
    parts[3] = (struct iovec){sizes, count * sizeof *sizes};
    for (uint32_t i = 0; i < count; i++)
        sizes[i] = (parts[4 + i] = arguments[i]).iov_len;
    tell(SITE, parts, count + 4);
}

struct site *open_site(struct question question, const char *kernel, const char *device, const struct iovec *arguments)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    struct site *site = calloc(1, sizeof *site);
    if (!site)
        return NULL;
    site->kernel = kernel;
    site->id = question.site = new_id();
    site->deadline = now() + (settings.patient ? PATIENCE : GLANCE);
    memcpy(site->grid, question.grid, sizeof site->grid);
    hold();
    site->next = sites;
    sites = site;
    release();
    ask(&question, kernel, device, arguments);
    return site;
}

static bool is_due(const struct site *site, uint32_t arm)
{
    return site->arms[arm].state == ARRIVED || site->arms[arm].state == LOADED;
}

void await_order(struct site *site)
{
    if (site->has_order)
        return;
    hold();
    while (!site->order.serial && !helper_is_lost && !helper_is_late) {
        const struct timespec deadline = {site->deadline / SECOND, site->deadline % SECOND};
        if (now() >= site->deadline)
            break;
        helper_is_late = pthread_cond_timedwait(&ordered, &lock, &deadline) && !site->order.serial;
    }
    release();
}

bool lacks_arm(const struct site *site)
{
    hold();
    bool due = is_due(site, site->order.rest);
    for (uint32_t step = site->step; !due && site->launches >= site->order.start && step < site->order.step_count; step++)
        due = is_due(site, site->order.steps[step]);
    release();
    return due;
}

// A report is followed by its samples, and by the last obstacle.
struct report {
    uint64_t site, launches, variant_launches;
    // finished is the serial of an order that has been carried out, or 0. retired has a bit for each arm.
    uint32_t finished, retired, closed, sample_count;
};

// report_and_release is called with the lock held.
static void report_and_release(struct site *site, uint32_t finished, bool closed)
{
    struct report report = {site->id, site->launches, site->variant_launches, finished, 0, closed, site->sample_count};
    struct sample samples[MAX_STEPS];
    memcpy(samples, site->samples, sizeof samples);
    site->sample_count = 0;
    for (int arm = 0; arm < MAX_ARMS; arm++)
        report.retired |= (site->arms[arm].state == RETIRED) << arm;
    const char *obstacle = site->obstacle;
    release();
    tell(REPORT, (struct iovec[]){PART(report), {samples, report.sample_count * sizeof *samples}, TEXT_PART(obstacle ? obstacle : "")}, 3);
}

static void release_or_report(struct site *site)
{
    const struct order *order = &site->order;
    const bool finished = order->serial && !site->reported && site->launches >= order->start && site->step == order->step_count && !site->in_flight;
    site->reported |= finished;
    if (finished)
        site->resting_until = UINT64_MAX;
    if (finished || site->sample_count == MAX_STEPS)
        report_and_release(site, finished ? order->serial : 0, false);
    else
        release();
}

static bool is_ready(const struct site *site, uint32_t arm) { return !arm || site->arms[arm].state == READY; }

struct turn take_turn(struct site *site, const uint32_t grid[3], bool may_time)
{
    const uint32_t rest = site->rest;
    struct turn turn = {site, site->launches++, (uint64_t)grid[0] * grid[1] * grid[2], .arm = is_ready(site, rest) ? rest : 0};
    if (turn.launch < site->resting_until)
        return turn;
    const struct order *order = &site->order;
    hold();
    for (; site->step < order->step_count && site->arms[order->steps[site->step]].state == RETIRED; site->step++)
        site->spanned = 0;
    if (may_time && turn.launch >= order->start && site->step < order->step_count && is_ready(site, order->steps[site->step])) {
        site->spanned = turn.launch == site->next_in_span ? site->spanned : 0;
        site->next_in_span = turn.launch + 1;
        turn.arm = order->steps[site->step];
        turn.span = order->span;
        turn.opens = !site->spanned++;
        if ((turn.timed = site->spanned >= order->span)) {
            site->spanned = 0;
            site->step++;
            site->in_flight++;
        }
    }
    release_or_report(site);
    return turn;
}

const char *fit(const struct turn *turn, const struct coarsen_extent *original, struct coarsen_extent *variant)
{
    const struct coarsen_geometry *geometry = &turn->site->arms[turn->arm].geometry.launch;
    if (!coarsen_rescale(geometry, original, variant))
        return "the variant's grid would be too large";
    return suits(geometry, turn->site->grid, original->grid) ? NULL : "the variant does not suit this grid";
}

static void log_extent(const char *kernel, const struct coarsen_extent *e, const char *config, const char *reason)
{
    log_launch(kernel, (size_t[]){e->grid[0], e->grid[1], e->grid[2]}, (size_t[]){e->block[0], e->block[1], e->block[2]}, config, reason);
}

// why_original is called with the lock held.
static const char *why_original(const struct turn *turn)
{
    const struct site *site = turn->site;
    if (helper_is_lost || !site->order.serial)
        return "coarsen did not answer";
    if (turn->timed || turn->span)
        return "it is being timed";
    if (!site->order.rest)
        return site->reason;
    return site->arms[site->order.rest].state == RETIRED ? "its variant was dropped" : "its variant is not loaded yet";
}

void end_turn(const struct turn *turn, const struct coarsen_extent *original, const char *obstacle)
{
    struct site *site = turn->site;
    if (obstacle)
        site->obstacle = obstacle;
    else if (turn->arm)
        site->variant_launches++;
    if (!settings.log)
        return;
    char reason[sizeof site->reason];
    hold();
    snprintf(reason, sizeof reason, "%s", obstacle ? obstacle : why_original(turn));
    release();
    log_extent(site->kernel, original, site->arms[turn->arm].id, turn->arm && !obstacle ? NULL : reason);
}

void cancel_turn(const struct turn *turn) { turn->site->launches--; }

void end_trial(const struct turn *turn, uint64_t nanoseconds)
{
    struct site *site = turn->site;
    hold();
    site->in_flight--;
    if (nanoseconds)
        site->samples[site->sample_count++] = (struct sample){turn->launch, turn->blocks, nanoseconds, turn->arm, turn->span};
    release_or_report(site);
}

void retire(struct site *site, struct arm *arm, const char *cause)
{
    if (atomic_exchange(&arm->state, RETIRED) == RETIRED)
        return;
    if (cause)
        log_warning("%s runs without its variant %s, which %s", site->kernel, arm->id, cause);
    report_site(site);
}

void report_site(struct site *site)
{
    hold();
    report_and_release(site, 0, false);
}

void close_site(struct site *site)
{
    hold();
    struct site **at = &sites;
    while (*at != site)
        at = &(*at)->next;
    *at = site->next;
    report_and_release(site, 0, true);
    for (int arm = 0; arm < MAX_ARMS; arm++)
        free(site->arms[arm].message);
    free(site);
}

void pass(struct passed *passed, const char *kernel, const struct coarsen_extent *extent, const char *reason)
{
    passed->launches++;
    atomic_store_explicit(&passed->reason, reason, memory_order_release);
    if (settings.log)
        log_extent(kernel, extent, NULL, reason);
}

void report_passed(struct passed *passed, const char *kernel)
{
    const char *reason = passed->reason;
    const uint64_t launches = reason ? atomic_exchange(&passed->launches, 0) : 0;
    if (launches)
        tell(PASSED, (struct iovec[]){PART(launches), TEXT_PART(kernel), TEXT_PART(reason)}, 3);
}

// The helper writes no padding, so a message may have none.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

// An arm's message is followed by its four texts, and then by its code.
struct arm_message {
    uint64_t site;
    uint32_t index, unused;
    struct geometry geometry;
};

// An order's is followed by the reason for the original.
struct order_message {
    uint64_t site, pause;
    uint32_t serial, rest, step_count, span;
    uint8_t steps[MAX_STEPS];
};
#pragma GCC diagnostic pop

static const char *after(const char *text) { return text + strlen(text) + 1; }

static void take_arm(struct site *site, char *message)
{
    const struct arm_message *head = (struct arm_message *)message;
    struct arm *arm = &site->arms[head->index];
    arm->message = message;
    arm->geometry = head->geometry;
    arm->id = (const char *)(head + 1);
    arm->entry = after(arm->id);
    arm->variables = after(arm->entry);
    arm->uncheckable = after(arm->variables);
    // The code is aligned, for the driver to read it in place.
    arm->code = message + (after(arm->uncheckable) - message + 15) / 16 * 16;
    arm->state = ARRIVED;
    arrivals++;
}

static void take_order(struct site *site, const struct order_message *head)
{
    site->order = (struct order){site->launches + head->pause, head->serial, head->rest, head->step_count, head->span, {0}};
    memcpy(site->order.steps, head->steps, sizeof head->steps);
    snprintf(site->reason, sizeof site->reason, "%s", (const char *)(head + 1));
    site->step = site->spanned = 0;
    site->reported = false;
    site->rest = head->rest;
    // The pause's last launch reports an order that has no steps.
    site->resting_until = site->order.start - (head->pause > 0);
    site->has_order = true;
    helper_is_late = false;
    pthread_cond_broadcast(&ordered);
}

void receive(enum message kind, char *message)
{
    hold();
    struct site *site = sites;
    while (site && site->id != *(uint64_t *)message)
        site = site->next;
    if (site && kind == ARM) {
        take_arm(site, message);
        message = NULL;
    } else if (site && !helper_is_lost) {
        take_order(site, (struct order_message *)message);
    }
    release();
    free(message);
}

void lose_helper(void)
{
    hold();
    helper_is_lost = true;
    for (struct site *site = sites; site; site = site->next) {
        site->order = (struct order){0};
        site->rest = site->step = 0;
    }
    if (sites)
        pthread_cond_broadcast(&ordered);
    release();
}
