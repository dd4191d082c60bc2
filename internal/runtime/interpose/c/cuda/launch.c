// Turns a launch into that of a variant. Whatever goes wrong, the original is launched as it was given, so the program
// sees only the original's errors.
#define _GNU_SOURCE
#include "cuda_front.h"

static const char not_valid[] = "the launch is not valid";

CUresult launch_as(const struct launch *l, void *handle, const struct coarsen_extent *e, void **parameters, void **extra)
{
    const unsigned *g = e->grid, *b = e->block;
    if (l->form == PLAIN)
        return ((__typeof__(&cuLaunchKernel))l->real)(handle, g[0], g[1], g[2], b[0], b[1], b[2], e->shared_bytes, l->given_stream, parameters, extra);
    if (l->form == COOPERATIVE)
        return ((__typeof__(&cuLaunchCooperativeKernel))l->real)(handle, g[0], g[1], g[2], b[0], b[1], b[2], e->shared_bytes, l->given_stream, parameters);
    const CUlaunchConfig config = {{g[0], g[1], g[2]}, {b[0], b[1], b[2]}, e->shared_bytes, l->given_stream, l->config->attributes, l->config->attribute_count};
    return ((__typeof__(&cuLaunchKernelEx))l->real)(&config, handle, parameters, extra);
}

static CUresult launch_as_given(const struct launch *l) { return launch_as(l, l->handle, &l->extent, l->parameters, l->extra); }

// A variant takes the original's arguments, then the original's grid, then the addresses of its variables.
CUresult launch_variant(const struct kernel *kernel, const struct launch *l, const struct arm *arm, const struct coarsen_extent *extent, void **arguments)
{
    struct variant *variant = arm->loaded;
    const size_t own = kernel->parameter_count;
    void *all[own + 3 + variant->variable_count];
    memcpy(all, arguments, own * sizeof *all);
    for (size_t d = 0; d < 3; d++)
        all[own + d] = (void *)&l->extent.grid[d];
    for (size_t i = 0; i < variant->variable_count; i++)
        all[own + 3 + i] = &variant->variables[i];
    if (!arm->geometry.early || l->captured)
        return launch_as(l, variant->function, extent, all, NULL);
    const unsigned count = l->config ? l->config->attribute_count : 0, *g = extent->grid, *b = extent->block;
    CUlaunchAttribute attributes[count + 1];
    const CUlaunchConfig config = {
        {g[0], g[1], g[2]}, {b[0], b[1], b[2]}, extent->shared_bytes, l->stream, attributes, with_overlap(attributes, count ? l->config->attributes : NULL, count),
    };
    return DRIVER(cuLaunchKernelEx)(&config, variant->function, all, NULL);
}

// read_attributes returns why a launch's attributes rule out a variant, or NULL.
static const char *read_attributes(const struct launch *l, uint32_t *cooperative)
{
    const struct manner m = l->config ? manner_of(l->config->attributes, l->config->attribute_count) : (struct manner){0};
    *cooperative |= m.cooperative;
    return m.obstacle ?: m.overlaps ? "it is launched to overlap the kernel before it, which timing would prevent" : NULL;
}

// find_arguments gives the address of each argument, and reports whether the launch has them all.
static bool find_arguments(const struct kernel *kernel, const struct launch *l, void **arguments)
{
    char *buffer = NULL;
    const size_t *size = NULL;
    for (void **pair = l->extra; pair && *pair; pair += 2) {
        if (*pair == PARAM_BUFFER_POINTER)
            buffer = pair[1];
        else if (*pair == PARAM_BUFFER_SIZE)
            size = pair[1];
        else
            return false;
    }
    if (l->extra && (l->parameters || !buffer || !size))
        return false;
    size_t end = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        if (!(arguments[i] = buffer ? buffer + parameter->offset : l->parameters ? l->parameters[i] : NULL))
            return false;
        end = parameter->offset + parameter->size;
    }
    // Whether the driver takes a buffer of another size is its own affair.
    return !buffer || *size == end;
}

static struct kernel_site *known_site(const struct kernel *kernel, const struct class *class)
{
    for (int i = kernel->site_count; i-- > 0;)
        if (!memcmp(&kernel->sites[i].class, class, sizeof *class))
            return &kernel->sites[i];
    return NULL;
}

static struct site *new_site(const struct kernel *kernel, const struct launch *l, bool cooperative, void **arguments)
{
    const struct context *context = kernel->context;
    const char *force_jit = getenv("CUDA_FORCE_PTX_JIT") ?: getenv("CUDA_FORCE_JIT");
    const unsigned *g = l->extent.grid, *b = l->extent.block;
    struct iovec values[kernel->parameter_count + 1];
    for (size_t i = 0; i < kernel->parameter_count; i++)
        values[i] = (struct iovec){arguments[i], kernel->parameters[i].size};
    tell_image(kernel->image);
    const struct question question = {
        .code = kernel->image->id,
        .api = CUDA,
        .grid = {g[0], g[1], g[2]},
        .block = {b[0], b[1], b[2]},
        .shared = l->extent.shared_bytes,
        .cooperative = cooperative,
        .force_jit = force_jit && atoi(force_jit),
        .figures = context->figures,
        .argument_count = kernel->parameter_count,
    };
    return open_site(question, kernel->name, context->device_name, values);
}

// add_site opens the site at the first launch of its class. It returns NULL if there are too many.
static struct kernel_site *add_site(struct kernel *kernel, const struct launch *l, const struct class *class, void **arguments)
{
    if (kernel->site_count == MAX_SITES)
        return NULL;
    struct kernel_site *found;
    struct context *context = kernel->context;
    struct site *site;
    pthread_rwlock_rdlock(&context->gate);
    pthread_mutex_lock(&context->lock);
    if (!(found = known_site(kernel, class)) && kernel->site_count < MAX_SITES && (site = new_site(kernel, l, class->cooperative, arguments))) {
        found = &kernel->sites[kernel->site_count];
        found->class = *class;
        found->site = site;
        kernel->site_count++;
    }
    pthread_mutex_unlock(&context->lock);
    pthread_rwlock_unlock(&context->gate);
    return found;
}

// A cooperative launch that is too large must fail as ever, though a variant might take it.
static bool is_known_resident(const struct kernel_site *at, const struct launch *l)
{
    return volume(l->extent.grid) <= at->resident_blocks && l->extent.shared_bytes <= at->resident_shared;
}

// obstacle_to returns why a turn's variant cannot run a launch, or else NULL and its extent.
static const char *obstacle_to(const struct kernel *kernel, const struct kernel_site *at, const struct turn *turn, const struct launch *l, struct coarsen_extent *extent)
{
    if (at->class.cooperative && !is_known_resident(at, l))
        return "the original must first show that it takes a cooperative launch this large";
    return fit(turn, &l->extent, extent) ?: copy_attributes(kernel, at->site->arms[turn->arm].loaded, l->extent.shared_bytes, extent->shared_bytes);
}

// launch_turn is called with the gate shared.
static CUresult launch_turn(const struct kernel *kernel, struct kernel_site *at, const struct launch *l, void **arguments, bool may_time)
{
    const struct turn turn = take_turn(at->site, l->extent.grid, may_time);
    struct arm *arm = &at->site->arms[turn.arm];
    struct coarsen_extent extent;
    const char *obstacle = turn.arm ? obstacle_to(kernel, at, &turn, l, &extent) : NULL;
    struct timing *timing = time_turn(kernel->context, at, &turn, l->stream, !obstacle);

    const bool refused = turn.arm && !obstacle && launch_variant(kernel, l, arm, &extent, arguments);
    obstacle = refused ? "the driver refused its variant" : obstacle;
    const bool runs_original = !turn.arm || obstacle;
    const CUresult status = runs_original ? launch_as_given(l) : 0;

    if (turn.timed)
        stop_timing(kernel->context, timing, l->stream, &turn, !status && !obstacle);
    if (status) {
        cancel_turn(&turn);
        return status;
    }
    if (refused)
        retire(at->site, arm, at->class.cooperative ? NULL : "the driver would not launch");
    if (runs_original && at->class.cooperative && !is_known_resident(at, l)) {
        at->resident_blocks = 0;
        at->resident_shared = l->extent.shared_bytes;
        at->resident_blocks = turn.blocks;
    }
    end_turn(&turn, &l->extent, obstacle);
    return status;
}

// screen returns why a launch gets no site, or NULL.
static const char *screen(const struct kernel *kernel, const struct launch *l, void **arguments, uint32_t *cooperative)
{
    if (kernel->reason)
        return kernel->reason;
    if (!coarsen_is_valid(&l->extent) || volume(l->extent.block) > kernel->max_threads)
        return not_valid;
    if (!find_arguments(kernel, l, arguments))
        return "its arguments are not given as its code declares them";
    return read_attributes(l, cooperative);
}

static CUresult launch_kernel(struct kernel *kernel, struct launch *l)
{
    struct context *context = kernel->context;
    void *arguments[kernel->parameter_count + 1];
    uint32_t cooperative = l->form == COOPERATIVE;
    const char *reason = screen(kernel, l, arguments, &cooperative);
    const struct class class = {class_of(&l->extent), cooperative};
    struct kernel_site *at = reason ? NULL : known_site(kernel, &class);
    // A settled launch spares itself this question to the driver.
    const bool asked = !reason && (has_captured || !at || !is_resting(at->site)), captured = l->captured = asked && is_captured(l->stream);
    if (captured && !settings.graphs)
        reason = "it is captured into a graph";
    at = reason ? NULL : at ?: add_site(kernel, l, &class, arguments);

    harvest(context, false);
    if (at) {
        await_order(at->site);
        if (arrivals != context->arrivals_seen)
            load_arrivals(context, (settings.check || lacks_arm(at->site)) && !captured);
        if (settings.check && !captured)
            check_arms(kernel, at->site, l, arguments);
    }
    pthread_rwlock_rdlock(&context->gate);
    const CUresult status = at ? launch_turn(kernel, at, l, arguments, asked && !captured) : launch_as_given(l);
    note_work(context, l->stream);
    pthread_rwlock_unlock(&context->gate);
    if (!at && !status)
        pass(&kernel->passed, kernel->name, &l->extent, reason ?: "it has been launched in too many shapes");
    return status;
}

static CUresult launch(struct launch *l, CUstream by_default)
{
    INSIDE;
    l->stream = l->given_stream ? l->given_stream : by_default;
    struct context *context = current_context();
    struct kernel *kernel = context && is_in_context(context, l->stream) ? known_kernel(context, l->handle) ?: meet_kernel(context, l->handle) : NULL;
    return kernel ? launch_kernel(kernel, l) : launch_as_given(l);
}

#define GIVEN(function) .real = DRIVER(function), .handle = handle, .parameters = parameters
#define GIVEN_EXTENT .extent = {{gx, gy, gz}, {bx, by, bz}, shared}, .given_stream = stream

CUresult cuLaunchKernel(CUfunction handle, EXTENT_PARAMETERS, CUstream stream, void **parameters, void **extra)
{
    return launch(&(struct launch){PLAIN, GIVEN(cuLaunchKernel), GIVEN_EXTENT, .extra = extra}, LEGACY_STREAM);
}

CUresult cuLaunchKernel_ptsz(CUfunction handle, EXTENT_PARAMETERS, CUstream stream, void **parameters, void **extra)
{
    return launch(&(struct launch){PLAIN, GIVEN(cuLaunchKernel_ptsz), GIVEN_EXTENT, .extra = extra}, PER_THREAD_STREAM);
}

CUresult cuLaunchCooperativeKernel(CUfunction handle, EXTENT_PARAMETERS, CUstream stream, void **parameters)
{
    return launch(&(struct launch){COOPERATIVE, GIVEN(cuLaunchCooperativeKernel), GIVEN_EXTENT}, LEGACY_STREAM);
}

CUresult cuLaunchCooperativeKernel_ptsz(CUfunction handle, EXTENT_PARAMETERS, CUstream stream, void **parameters)
{
    return launch(&(struct launch){COOPERATIVE, GIVEN(cuLaunchCooperativeKernel_ptsz), GIVEN_EXTENT}, PER_THREAD_STREAM);
}

static CUresult launch_extended(__typeof__(&cuLaunchKernelEx) real, const CUlaunchConfig *c, CUfunction handle, void **parameters, void **extra, CUstream by_default)
{
    if (!c)
        return real(c, handle, parameters, extra);
    const struct coarsen_extent extent = {{c->grid[0], c->grid[1], c->grid[2]}, {c->block[0], c->block[1], c->block[2]}, c->shared_bytes};
    struct launch l = {EXTENDED, handle, extent, .given_stream = c->stream, .real = real, .parameters = parameters, .extra = extra, .config = c};
    return launch(&l, by_default);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction handle, void **parameters, void **extra)
{
    return launch_extended(DRIVER(cuLaunchKernelEx), config, handle, parameters, extra, LEGACY_STREAM);
}

CUresult cuLaunchKernelEx_ptsz(const CUlaunchConfig *config, CUfunction handle, void **parameters, void **extra)
{
    return launch_extended(DRIVER(cuLaunchKernelEx_ptsz), config, handle, parameters, extra, PER_THREAD_STREAM);
}
