// A site is the launches of one kernel in one class on one device. The helper sends it arms, which are variants, and
// orders, which say what to run and to time. CUDA and OpenCL share all of this; a front only loads, launches and times.
#pragma once

#include "alike.h"
#include "link.h"
#include "process.h"

// MAX_SITES bounds the sites of one kernel. Arm 0 is the original.
enum { MAX_SITES = 32, MAX_ARMS = 16, MAX_STEPS = 32 };

enum api { CUDA, OPENCL };

// What a driver tells of a device, after its version and the compute capability in the order of gpu.Figures.
// A figure that it does not give is 0.
struct figures {
    uint32_t driver, major, minor;
    uint32_t sms, clock_khz, memory_clock_khz, bus_bits, l2_bytes, threads_per_sm, blocks_per_sm, shared_per_sm, shared_reserved, fp64_ratio;
};

// A question is the first launch of a site. It is followed by the kernel's name, the device's, and each argument's size and bytes.
struct question {
    uint64_t site, code;
    uint32_t api, grid[3], block[3], shared;
    // These two are CUDA's, and the next two OpenCL's.
    uint32_t cooperative, force_jit, dims, any_block;
    struct figures figures;
    uint32_t argument_count;
};

// How a variant is launched. In OpenCL, the __local argument at grown_index takes the shared memory that it adds.
struct geometry {
    struct coarsen_geometry launch;
    uint32_t dims, grown_index;
    // In CUDA, it may be set to start before the kernel ahead of it has ended.
    uint32_t early;
};

struct arm {
    // An arm goes through these in order. It is LOADED only while it waits to be checked.
    _Atomic enum { ABSENT, ARRIVED, LOADED, READY, RETIRED } state;
    struct geometry geometry;
    // variables names those whose addresses the variant takes, each with a comma after it. uncheckable is a reason, or "".
    const char *id, *entry, *variables, *uncheckable;
    // code is a cubin for CUDA, and PTX for OpenCL.
    const char *code;
    char *message;
    // loaded is the front's own.
    void *loaded;
};

// An order runs the arm `rest`, but for its steps: from the launch `start` on, each of those arms is timed in turn.
// With a span, each step is that many launches in a row, which are timed as one.
struct order {
    uint64_t start;
    uint32_t serial, rest, step_count, span;
    uint8_t steps[MAX_STEPS];
};

struct sample {
    uint64_t launch, blocks, nanoseconds, arm, span;
};

struct site {
    const char *kernel;
    // The first launch's, which the arms are chosen for.
    uint32_t grid[3];
    struct arm arms[MAX_ARMS];

    // The rest is for site.c.
    struct site *next;
    uint64_t id, deadline;
    // Launches before resting_until run the arm `rest`, and take no lock.
    _Atomic uint64_t launches, variant_launches, resting_until;
    _Atomic uint32_t rest;
    _Atomic bool has_order;
    struct order order;
    uint32_t step, in_flight, sample_count;
    // The launches of the present span so far, and the one that must come next in it.
    uint32_t spanned;
    uint64_t next_in_span;
    bool reported;
    struct sample samples[MAX_STEPS];
    // reason is the helper's for resting on the original, and obstacle the last that kept a launch from its arm.
    char reason[400];
    const char *_Atomic obstacle;
};

// arrivals counts the arms that have come for any site.
extern _Atomic unsigned arrivals;

// new_id returns a number for a site or for code.
uint64_t new_id(void);

// open_site tells the helper of a site, and returns it, or NULL if there is no memory. The kernel's name must outlive it.
struct site *open_site(struct question question, const char *kernel, const char *device, const struct iovec *arguments);

// await_order returns once a site has its first order, which the helper sends at once unless the program is patient.
void await_order(struct site *site);

// lacks_arm reports whether the order wants an arm that has arrived and is not ready.
bool lacks_arm(const struct site *site);

// is_resting reports whether the next launch will not be timed.
static inline bool is_resting(const struct site *site) { return site->launches < site->resting_until; }

// A turn is what one launch is to do. Its arm is ready, or is 0.
struct turn {
    struct site *site;
    uint64_t launch, blocks;
    uint32_t arm;
    // In a span, the timing starts at the launch that opens it, and only the last launch is `timed`.
    uint32_t span;
    bool opens, timed;
};

// take_turn counts a launch. A turn that is timed must be given to end_trial once.
struct turn take_turn(struct site *site, const uint32_t grid[3], bool may_time);

// fit gives the launch of a turn's variant, or returns why it cannot run this grid.
const char *fit(const struct turn *turn, const struct coarsen_extent *original, struct coarsen_extent *variant);

// end_turn notes a launch that the driver took. With an obstacle, which is a literal, the original ran in its arm's place.
void end_turn(const struct turn *turn, const struct coarsen_extent *original, const char *obstacle);

// cancel_turn is for a launch that the driver refused.
void cancel_turn(const struct turn *turn);

// end_trial takes the time of a turn, or 0 if there is none.
void end_trial(const struct turn *turn, uint64_t nanoseconds);

// retire ends an arm for good. A cause that is not NULL completes a warning: "the driver would not launch".
void retire(struct site *site, struct arm *arm, const char *cause);

// report_site sends what the helper has not been told yet.
void report_site(struct site *site);

// close_site reports and frees a site whose trials have all ended.
void close_site(struct site *site);

// Launches that have no site are only counted.
struct passed {
    _Atomic uint64_t launches;
    const char *_Atomic reason;
};

// pass notes a launch that the driver took as it was. The reason is a literal.
void pass(struct passed *passed, const char *kernel, const struct coarsen_extent *extent, const char *reason);
void report_passed(struct passed *passed, const char *kernel);
