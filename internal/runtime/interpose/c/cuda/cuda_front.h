// What the files of the CUDA front share.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "driver.h"
#include "site.h"

// contexts.c

// A context's record is never freed, but serves another once its id is 0.
struct context {
    struct context *next;
    _Atomic uint64_t id;
    CUcontext handle;
    CUdevice device;
    char device_name[256];
    struct figures figures;

    // Whatever starts work on the GPU, or takes something from the lists below, shares the gate. To load a module is to
    // hold it alone. Nobody waits for that, so it never holds up a launch that a running kernel needs.
    pthread_rwlock_t gate;
    // lock guards the rest. It is the context's own, so that a stalled GPU does not stall the others.
    pthread_mutex_t lock;
    struct kernel *kernels;

    struct stream *streams;
    // Work that only another thread can ask about, or nobody: see streams.c.
    _Atomic unsigned unseen_streams, unseen_launches, epoch;

    struct timing *_Atomic timings, *last_timing, *spare_timings;
    _Atomic uint64_t next_harvest;

    _Atomic unsigned arrivals_seen;
    _Atomic uint64_t next_load;
};

// current_context returns NULL if the thread has none, or if the interposer is off.
struct context *current_context(void);

// FOR_CONTEXTS visits the contexts that have not ended.
#define FOR_CONTEXTS(c) for (struct context *c = first_context(); c; c = c->next) if (c->id)
struct context *first_context(void);

// enter_context makes a context current until leave_context. It returns false if the context has ended.
bool enter_context(struct context *context);
void leave_context(void);

// RELAXED keeps the calls in the rest of a scope from spoiling a capture that is under way, in any thread.
#define RELAXED __attribute__((cleanup(restore_capture_mode))) int capture_mode = relax_capture_mode()
int relax_capture_mode(void);
void restore_capture_mode(int *mode);

// images.c

// CUDA has no call that reads a cache config, so each that is set is noted. It is of a function in a context, or else of
// a kernel on a device.
struct cache_config {
    struct cache_config *next;
    uint64_t context;
    CUdevice device;
    int value;
    char name[];
};

// An image is what the program gave the driver to load.
struct image {
    _Atomic int holds;
    uint64_t id;
    // Without bytes, reason says why the kernels are left alone.
    const char *reason;
    const void *bytes;
    size_t size;
    void *copy;
    // lock is held while the helper is told of the image.
    pthread_mutex_t lock;
    bool told;
    // These are for attributes.c.
    struct cache_config *cache_configs;
};

// These return an image with one hold, or NULL. The caller is an address in the code that loads it.
struct image *keep_image(const void *data, const void *caller);
struct image *keep_file(const char *path, const void *caller);
struct image *image_without_code(const char *reason);
void tell_image(struct image *image);
void release_image(struct image *image);

// modules.c

// find_image returns the image of a library, or of a module in a context, with a hold for the caller; or NULL.
struct image *find_image(void *owner, const struct context *context);
void forget_modules(const struct context *context);

// kernels.c

struct parameter {
    size_t offset, size;
};

// A class is what the launches of a site have in common. It has no padding.
struct class {
    struct launch_class launch;
    uint32_t cooperative;
};

struct kernel_site {
    struct class class;
    struct site *site;
    // The most blocks that the original has taken in a cooperative launch, and the most shared memory.
    _Atomic uint64_t resident_blocks, resident_shared;
    // The timing of a span that is under way.
    struct timing *_Atomic span;
};

// A kernel is a function or kernel handle in one context.
struct kernel {
    struct kernel *next_in_bucket, *next_in_context;
    void *handle;
    struct context *context;
    struct image *image;
    char *name;
    struct passed passed;
    // If reason is set, it says why all launches pass, and the rest is not.
    const char *reason;

    CUfunction function;
    CUmodule module;
    int max_threads;
    size_t parameter_count;
    struct parameter *parameters;
    // The context's lock is for adding. What has been counted stays as it is, so a site is found without it.
    _Atomic int site_count;
    struct kernel_site *sites;
};

// identify finds the image of a kernel's handle, and for a function's also the module. It returns the name, or NULL.
const char *identify(struct kernel *kernel);
struct kernel *known_kernel(const struct context *context, void *handle);
// meet_kernel makes the record of a handle. It returns NULL if the driver does not know the handle.
struct kernel *meet_kernel(struct context *context, void *handle);
// forget_kernels ends the kernels of a context that come from an image, or all if that is NULL.
void forget_kernels(struct context *context, const struct image *image);
void report_kernels(struct context *context);

// launch.c

struct launch {
    enum { PLAIN, EXTENDED, COOPERATIVE } form;
    void *handle;
    struct coarsen_extent extent;
    // stream is the one that the call means, where given_stream is null.
    CUstream stream, given_stream;
    void *real;
    void **parameters, **extra;
    const CUlaunchConfig *config;
    // captured is set if it is known to go into a graph.
    bool captured;
};

// launch_as makes the program's call, with the function, the extent and the arguments that are given.
CUresult launch_as(const struct launch *launch, void *handle, const struct coarsen_extent *extent, void **parameters, void **extra);
// launch_variant launches a variant in that extent, given the original's arguments.
CUresult launch_variant(const struct kernel *kernel, const struct launch *launch, const struct arm *arm, const struct coarsen_extent *extent, void **arguments);

// variants.c

// A variant is an arm that has been loaded.
struct variant {
    CUmodule module;
    CUfunction function;
    // What attributes.c last found, and when.
    _Atomic unsigned attributes_at;
    _Atomic int original_shared, own_shared;
    const char *_Atomic obstacle;
    size_t variable_count;
    CUdeviceptr variables[];
};

// load_arrivals loads the context's arms that have arrived, if the GPU is idle. If one is due it may wait a little for that.
void load_arrivals(struct context *context, bool due);
// unload_variants frees the variants of a site, and unloads them if their context is current.
void unload_variants(struct site *site, bool is_current);

// attributes.c

// copy_attributes gives a variant its original's attributes, and room for its shared memory. It returns what keeps it from running, or NULL.
const char *copy_attributes(const struct kernel *kernel, struct variant *variant, uint64_t original_shared, uint64_t own_shared);

// streams.c

// note_work is called with the gate shared, after work has been put into a stream.
void note_work(struct context *context, CUstream stream);
// is_captured counts a stream that cannot be asked as captured.
bool is_captured(CUstream stream);
// has_captured is set once any stream of the process has been.
extern _Atomic bool has_captured;
// is_in_context reports whether a stream is the context's. A kernel handle runs in its stream's, whichever is current.
bool is_in_context(const struct context *context, CUstream stream);
// hold_idle takes the gate alone at a time when nothing runs in the context, and reports whether it has. It waits for one
// if asked to, for as long as the program can spare.
bool hold_idle(struct context *context, bool wait);
void forget_streams(struct context *context);

// timings.c

// stop_timing ends the turn's trial when its time is known. It may be given NULL.
void stop_timing(struct context *context, struct timing *timing, CUstream stream, const struct turn *turn, bool ran);
// time_turn starts or goes on with the timing of a turn. It returns the timing if this launch ends it.
struct timing *time_turn(struct context *context, struct kernel_site *at, const struct turn *turn, CUstream stream, bool runs_its_arm);
// drop_span gives up the timing of a span.
void drop_span(struct context *context, struct kernel_site *at);
// harvest reads the timings that have completed, or with `all` unset, those at the front if it has not just looked.
void harvest(struct context *context, bool all);
// drop_timings gives up those of a site. With NULL it frees all that is spare, for a context that has ended.
void drop_timings(struct context *context, const struct site *site);

// check.c

// check_arms compares the site's arms that are LOADED with the original, on copies of a launch's data.
void check_arms(const struct kernel *kernel, struct site *site, const struct launch *launch, void **arguments);
