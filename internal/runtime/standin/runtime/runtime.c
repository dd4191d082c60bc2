/* The run-time that coarsen nvcc links into a program. The linker's --wrap sends it the program's launches.
 *
 * Each object with kernels holds a weak copy, so that a link which coarsen has no part in still gets one. A link
 * that wraps the launches itself adds a strong copy, because its wrapping turns the weak ones back on themselves.
 * Every program and shared library has its own, which knows only the kernels that were linked into it. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "alike.h"
#include "geometry.h"
#include "launch_attributes.h"
#include "log.h"
#include "switch.h"

#include "table.h"
#include "driver.h"
#include "kernels.h"
#include "cache_config.h"
#include "attributes.h"
#include "choose.h"
#include "summary.h"
#include "record.h"
#include "folder.h"
#include "workload.h"
#include "workload_file.h"

static struct {
    bool read, enabled, log, summary, graphs;
    const char *record, *workloads;
} settings;

static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? strdup(value) : NULL;
}

static bool is_enabled(void)
{
    if (__atomic_load_n(&settings.read, __ATOMIC_ACQUIRE)) {
        return settings.enabled;
    }
    pthread_mutex_lock(&kernels_lock);
    if (!settings.read) {
        const struct switches switches = read_switches();
        settings.log = switches.log;
        settings.summary = switches.summary;
        settings.graphs = read_switch("COARSEN_GRAPHS", false);
        settings.record = variable("COARSEN_RECORD");
        settings.workloads = variable("COARSEN_RECORD_WORKLOADS");
        settings.enabled = !switches.disabled && load_driver();
        if ((settings.log || settings.summary) && !settings.enabled) {
            fprintf(stderr, "coarsen: every launch runs the original (%s)\n",
                    switches.disabled ? "COARSEN_DISABLE is set" : "there is no driver for CUDA 12.3 or later");
        }
        __atomic_store_n(&settings.read, true, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&kernels_lock);
    return settings.enabled;
}

static void end(void)
{
    __atomic_store_n(&ending, true, __ATOMIC_RELAXED);
    if (settings.summary) {
        print_summary();
    }
}

/* A launch as the program made it. One of the launchers is the real function. */
struct call {
    launcher *plain;
    extended_launcher *extended;
    const struct launch_config *config;
    const void *key;
    void **arguments;
};

static int launch_original(const struct call *c)
{
    const struct launch_config *given = c->config;
    return c->extended ? c->extended(given, c->key, c->arguments) : c->plain(c->key, given->grid, given->block, c->arguments, given->shared_bytes, given->stream);
}

static int launch(const struct call *c, enum key_kind kind, bool per_thread)
{
    const struct launch_config *given = c->config;
    if (!given || !is_enabled()) {
        return launch_original(c);
    }
    struct kernel *k = find_kernel(c->key, kind);
    const struct launch l = {
        {{given->grid.x, given->grid.y, given->grid.z}, {given->block.x, given->block.y, given->block.z}, given->shared_bytes},
        c->arguments, per_thread && !given->stream ? PER_THREAD_STREAM : given->stream,
        given->attributes, given->attribute_count, manner_of(given->attributes, given->attribute_count),
    };
    struct workload *w = NULL;
    if ((settings.record || settings.workloads) && k && k->table && (l.arguments || !parameter_count(k)) && !l.manner.obstacle && is_valid(k, &l) &&
        !needs_cluster(k, k->function) && is_new(k, &l)) {
        if (settings.record) {
            record_launch(settings.record, k, &l);
        }
        w = settings.workloads ? begin_workload(settings.workloads, k, &l) : NULL;
    }
    const char *config = NULL, *reason = k ? launch_variant(k, &l, settings.graphs, &config) : why_unknown(kind);
    const int status = reason ? launch_original(c) : 0;
    if (settings.log) {
        log_launch(!k ? "a kernel" : k->table ? k->table->name : k->entry, (size_t[])SIDES(l.extent.grid), (size_t[])SIDES(l.extent.block), config, reason);
    }
    if (settings.summary && k) {
        count_launch(k, config, reason);
    }
    if (w) {
        end_workload(w, k, &l, !status);
    }
    return status;
}

#define WRAPPER __attribute__((visibility("hidden")))
#define WRAP(name, kind, per_thread, cooperative)                                                                          \
    WEAK launcher __real_##name;                                                                                           \
    WRAPPER int __wrap_##name(const void *key, dim3 grid, dim3 block, void **arguments, size_t shared_bytes, void *stream) \
    {                                                                                                                      \
        const struct launch_config config = {grid, block, shared_bytes, stream, &cooperation, cooperative};                \
        return launch(&(struct call){__real_##name, NULL, &config, key, arguments}, kind, per_thread);                     \
    }
#define WRAP_EXTENDED(name, per_thread)                                                                    \
    WEAK extended_launcher __real_##name;                                                                  \
    WRAPPER int __wrap_##name(const struct launch_config *config, const void *key, void **arguments)       \
    {                                                                                                      \
        return launch(&(struct call){NULL, __real_##name, config, key, arguments}, UNCHECKED, per_thread); \
    }

static CUlaunchAttribute cooperation = {LAUNCH_COOPERATIVE, {1}};

WRAP(cudaLaunchKernel, UNCHECKED, false, false)
WRAP(cudaLaunchKernel_ptsz, UNCHECKED, true, false)
WRAP(__cudaLaunchKernel, HANDLE, false, false)
WRAP(__cudaLaunchKernel_ptsz, HANDLE, true, false)
WRAP(cudaLaunchCooperativeKernel, UNCHECKED, false, true)
WRAP(cudaLaunchCooperativeKernel_ptsz, UNCHECKED, true, true)
WRAP_EXTENDED(cudaLaunchKernelExC, false)
WRAP_EXTENDED(cudaLaunchKernelExC_ptsz, true)

/* Programs call this to load a kernel before another one blocks the GPU, so it must load the variants too. */
WEAK int __real_cudaFuncGetAttributes(void *attributes, const void *key);
WRAPPER int __wrap_cudaFuncGetAttributes(void *attributes, const void *key)
{
    const int status = __real_cudaFuncGetAttributes(attributes, key);
    if (!status && is_enabled()) {
        find_kernel(key, ACCEPTED);
    }
    return status;
}

WEAK int __real_cudaFuncSetCacheConfig(const void *key, int value);
WRAPPER int __wrap_cudaFuncSetCacheConfig(const void *key, int value)
{
    const int status = __real_cudaFuncSetCacheConfig(key, value);
    const struct kernel *k = !status && is_enabled() ? find_kernel(key, ACCEPTED) : NULL;
    if (k) {
        /* The run-time sets that of the kernel, which one set on the function overrides. */
        note_cache_config(NULL, k->entry, k->device, value);
    }
    return status;
}

/* These two look the driver up themselves, since a linker may drop a library that only weak symbols refer to. */
WRAPPER int __wrap_cuFuncSetCacheConfig(void *function, int value)
{
    const int status = set_function_cache_config(function, value);
    if (!status) {
        note_cache_config(function, "", 0, value);
    }
    return status;
}

WRAPPER int __wrap_cuKernelSetCacheConfig(void *kernel, int value, int device) { return set_kernel_cache_config(kernel, value, device); }
