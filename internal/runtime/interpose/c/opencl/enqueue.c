// Turns an enqueue into that of a variant. Whatever goes wrong, the original is enqueued as it was given,
// so the application sees only the original's errors.
#include "opencl_front.h"

// ASSUMED_BLOCK is the most work-items of the group that stands for the driver's choice.
enum { ASSUMED_BLOCK = 256 };

struct enqueue {
    cl_command_queue queue;
    cl_uint dims;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
};

struct launch {
    size_t offset[3], grid[3], block[3];
};

// largest_divisor remembers its last answer for each dimension: a prime takes half a microsecond.
static size_t largest_divisor(int d, uint32_t n, uint32_t most)
{
    static _Thread_local struct { uint32_t n, most, divisor; } last[3];
    if (last[d].n != n || last[d].most != most) {
        uint32_t divisor = n < most ? n : most;
        while (divisor > 1 && n % divisor != 0)
            divisor--;
        last[d].n = n, last[d].most = most, last[d].divisor = divisor;
    }
    return last[d].divisor;
}

// measure fills in the launch, and returns why it can have no variant, or NULL.
// The driver runs a grid that is past CUDA's limits in several parts, each with offsets of its own.
static const char *measure(const struct enqueue *e, struct launch *launch)
{
    *launch = (struct launch){.grid = {1, 1, 1}, .block = {1, 1, 1}};
    if (e->dims < 1 || e->dims > 3 || !e->global)
        return "the range is not valid";
    const char *reason = NULL;
    size_t threads = 1;
    double items = 1;
    for (cl_uint d = 0; d < e->dims; d++) {
        size_t global = e->global[d], offset = e->offset ? e->offset[d] : 0;
        size_t block = e->local ? e->local[d] : largest_divisor(d, global, ASSUMED_BLOCK / threads);
        if (global == 0 || block == 0 || block > COARSEN_MAX_BLOCK / threads) {
            launch->grid[d] = 0;
            return "the range is empty or not valid";
        }
        launch->offset[d] = offset;
        launch->block[d] = block;
        launch->grid[d] = global / block + (global % block != 0);
        threads *= block;
        items *= global;
        if (global % block != 0)
            reason = "the work-groups are not uniform";
        else if (global > INT32_MAX || offset > INT32_MAX - global || items > UINT32_MAX || !coarsen_side_fits(d, launch->grid[d]))
            reason = "the range is too large";
    }
    return reason;
}

static cl_int enqueue_as_given(cl_kernel handle, const struct enqueue *e, cl_event *event)
{
    return REAL(clEnqueueNDRangeKernel)(e->queue, handle, e->dims, e->offset, e->global, e->local, e->wait_count, e->waits, event);
}

static const char refused[] = "the driver refused its variant";

// enqueue_variant enqueues a turn's variant and returns NULL, or else returns why it did not.
static const char *enqueue_variant(struct kernel *kernel, const struct plan *plan, const struct turn *turn, const struct enqueue *e,
                                   const struct launch *launch, const struct coarsen_extent *original, cl_event *event)
{
    const struct variant *variant = plan->site->arms[turn->arm].loaded;
    if (variant->state == REFUSED)
        return refused;
    if (!plan->accepted)
        return "the original must first show that it takes a work-group this large";
    struct coarsen_extent extent;
    const char *misfit = fit(turn, original, &extent);
    if (misfit)
        return misfit;
    size_t global[3], local[3];
    for (int d = 0; d < 3; d++)
        global[d] = (local[d] = extent.block[d]) * extent.grid[d];
    pthread_mutex_lock(&kernel->lock);
    cl_kernel twin = sync_twin(kernel, variant, original->grid, extent.shared_bytes - original->shared_bytes);
    const bool taken = twin && !REAL(clEnqueueNDRangeKernel)(e->queue, twin, variant->arm->geometry.dims, e->offset ? launch->offset : NULL, global,
                                                             local, e->wait_count, e->waits, event);
    pthread_mutex_unlock(&kernel->lock);
    return taken ? NULL : refused;
}

static cl_int enqueue_turn(struct kernel *kernel, struct plan *plan, const struct enqueue *e, const struct launch *launch, const struct coarsen_extent *original)
{
    await_order(plan->site);
    if (lacks_arm(plan->site))
        build_arms(kernel, plan);
    const struct turn turn = take_turn(plan->site, original->grid, true);
    cl_event own = NULL, *event = e->event || !turn.timed ? e->event : &own;
    const char *obstacle = turn.arm ? enqueue_variant(kernel, plan, &turn, e, launch, original, event) : NULL;
    const bool runs_original = !turn.arm || obstacle;
    const cl_int status = runs_original ? enqueue_as_given(kernel->object.handle, e, event) : CL_SUCCESS;
    if (turn.timed) {
        const bool counts = !status && !obstacle && (own || !REAL(clRetainEvent)(*event));
        if (own && !counts)
            REAL(clReleaseEvent)(own);
        watch_event(counts ? *event : NULL, &turn);
    }
    if (status) {
        cancel_turn(&turn);
        return status;
    }
    if (runs_original)
        plan->accepted = true;
    if (obstacle == refused)
        refuse(plan->site, &plan->site->arms[turn.arm], "the driver would not launch");
    end_turn(&turn, original, obstacle);
    return status;
}

// plan_for finds the plan of a launch that has been measured, or returns why it has none with a site.
static const char *plan_for(struct kernel *kernel, const struct enqueue *e, struct coarsen_extent *original, struct plan **plan)
{
    struct shape shape = {.dims = e->dims, .any_block = !e->local, .block = {original->block[0], original->block[1], original->block[2]}};
    cl_device_id device;
    if (kernel->unfit)
        return kernel->unfit;
    if (!local_bytes(kernel, &shape.shared))
        return "an argument is not known";
    if (REAL(clGetCommandQueueInfo)(e->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL))
        return "the queue is not valid";
    original->shared_bytes = shape.shared;
    return (*plan = find_plan(kernel, device, shape, original)) ? (*plan)->reason : "it has been launched in too many shapes";
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dims, const size_t *offset, const size_t *global,
                              const size_t *local, cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    INSIDE;
    const struct enqueue e = {queue, dims, offset, global, local, wait_count, waits, event};
    struct kernel *kernel = find_kernel(handle);
    if (!kernel)
        return enqueue_as_given(handle, &e, event);

    struct launch l;
    struct plan *plan = NULL;
    const char *reason = measure(&e, &l);
    struct coarsen_extent original = {{l.grid[0], l.grid[1], l.grid[2]}, {l.block[0], l.block[1], l.block[2]}, 0};
    if (!reason) {
        pthread_mutex_lock(&kernel->lock);
        reason = plan_for(kernel, &e, &original, &plan);
        pthread_mutex_unlock(&kernel->lock);
    }
    glance_at_events();
    if (!reason)
        return enqueue_turn(kernel, plan, &e, &l, &original);
    const cl_int status = enqueue_as_given(handle, &e, event);
    if (!status)
        pass(&kernel->function->passed, kernel->function->name, &original, reason);
    return status;
}
