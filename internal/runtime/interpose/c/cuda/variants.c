// Loads each variant as a module of its own. It reaches the variables of the original's module by their addresses.
#define _GNU_SOURCE
#include "cuda_front.h"

// While the GPU is busy, it is asked no more often than this.
#define RETRY (200 * MICROSECOND)

static const char *find_variables(const struct kernel *kernel, const char *names, struct variant *variant)
{
    for (const char *comma; (comma = strchr(names, ',')); names = comma + 1) {
        char *name = strndup(names, comma - names);
        const bool found = name && !DRIVER(cuModuleGetGlobal_v2)(&variant->variables[variant->variable_count++], &(size_t){0}, kernel->module, name);
        free(name);
        if (!found)
            return "needs a variable that the driver does not find";
    }
    return NULL;
}

static void load(const struct kernel *kernel, struct site *site, struct arm *arm)
{
    struct variant *variant = arm->loaded = calloc(1, sizeof *variant + strlen(arm->variables) / 2 * sizeof *variant->variables);
    const char *failure = variant ? find_variables(kernel, arm->variables, variant) : "found no memory";
    if (!failure && DRIVER(cuModuleLoadData)(&variant->module, arm->code)) {
        variant->module = NULL;
        failure = "the driver would not load";
    }
    if (!failure && DRIVER(cuModuleGetFunction)(&variant->function, variant->module, arm->entry))
        failure = "the driver would not load";
    if (failure) {
        retire(site, arm, failure);
        return;
    }
    // Or the driver might put it off until the first launch, when the GPU may be busy.
    DRIVER(cuFuncLoad)(variant->function);
    arm->state = settings.check ? LOADED : READY;
}

void load_arrivals(struct context *context, bool due)
{
    const unsigned count = arrivals;
    if (!(due && settings.patient) && now() < context->next_load)
        return;
    if (!hold_idle(context, due)) {
        context->next_load = now() + RETRY;
        return;
    }
    RELAXED;
    for (const struct kernel *kernel = context->kernels; kernel; kernel = kernel->next_in_context)
        for (const struct kernel_site *at = kernel->sites; at < kernel->sites + kernel->site_count; at++)
            for (struct arm *arm = at->site->arms; arm < at->site->arms + MAX_ARMS; arm++)
                if (arm->state == ARRIVED)
                    load(kernel, at->site, arm);
    context->arrivals_seen = count;
    pthread_rwlock_unlock(&context->gate);
}

void unload_variants(struct site *site, bool is_current)
{
    for (struct arm *arm = site->arms; arm < site->arms + MAX_ARMS; arm++) {
        struct variant *variant = arm->loaded;
        if (variant && variant->module && is_current)
            DRIVER(cuModuleUnload)(variant->module);
        free(variant);
    }
}
