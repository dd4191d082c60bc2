// Launches: their limits, and the exchange in which the test runs one.
#include "driver.h"

// A kernel of this name is not emulated. It runs until the word that its first argument points to, in the host's memory, is set.
static const char waiting_kernel[] = "wait_for_host";

// emulate sends a launch with all the memory that it may touch, and takes that back.
static CUresult emulate(CUstream stream, const struct launch *launch, uint64_t *nanoseconds)
{
    struct {
        uint32_t request;
        struct launch launch;
        uint32_t sizes[MOST_BUFFERS];
    } __attribute__((packed)) message = {LAUNCH, *launch};
    CUcontext context = stream->context;
    EACH (buffer, buffers)
        message.sizes[buffer - buffers] = buffer->context == context ? buffer->size : 0;
    put(&message, sizeof message);
    EACH (buffer, buffers)
        put(buffer->data, message.sizes[buffer - buffers]);
    struct {
        uint32_t refusal, fault;
        uint64_t nanoseconds;
    } reply;
    get(&reply, sizeof reply);
    EACH (buffer, buffers)
        get(buffer->data, message.sizes[buffer - buffers]);
    context->fault = reply.fault, *nanoseconds = reply.nanoseconds;
    return reply.refusal;
}

CUresult run(CUstream stream, CUfunction function, struct launch launch)
{
    if (stream->capture == CU_STREAM_CAPTURE_STATUS_INVALIDATED)
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    if (stream->capture) {
        if (stream->graph->nodes == COUNT(stream->graph->node))
            misuse("too many nodes");
        stream->graph->node[stream->graph->nodes++] = (struct node){function, launch};
        return CUDA_SUCCESS;
    }
    TRY(outside_capture(stream));
    // With FAKE_UNSEEN, every launch takes that many nanoseconds and does nothing, and the test is not told.
    static long unseen = -1;
    if (unseen < 0)
        unseen = setting("FAKE_UNSEEN", 0);
    uint64_t nanoseconds = unseen;
    launch.stream = stream->number;
    if (!strncmp(function->module->code.entry[function->entry].name, waiting_kernel, strlen(waiting_kernel))) {
        memcpy(&stream->flag, launch.params, sizeof stream->flag);
        stream->blocked_at = stream->submitted;
    } else if (!unseen)
        TRY(emulate(stream, &launch, &nanoseconds));
    submit(stream, nanoseconds);
    return CUDA_SUCCESS;
}

static CUresult pack(char *packed, const struct entry *entry, void **params, void **extra)
{
    size_t needed = entry->params ? entry->offsets[entry->params - 1] + entry->sizes[entry->params - 1] : 0;
    if (params && extra)
        return CUDA_ERROR_INVALID_VALUE;
    if (params) {
        for (int i = 0; i < entry->params; i++)
            memcpy(packed + entry->offsets[i], params[i], entry->sizes[i]);
        return CUDA_SUCCESS;
    }
    const void *buffer = NULL;
    const size_t *size = NULL;
    for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2)
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
            buffer = extra[1];
        else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
            size = extra[1];
        else
            return CUDA_ERROR_INVALID_VALUE;
    if (!buffer || !size)
        return needed ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
    if (*size != needed)
        return *size > needed ? CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES : CUDA_ERROR_INVALID_VALUE;
    memcpy(packed, buffer, needed);
    return CUDA_SUCCESS;
}

static CUresult check_shape(CUfunction function, const struct entry *entry, struct launch *l)
{
    static const uint32_t most_grid[] = {INT32_MAX, 65535, 65535}, most_block[] = {1024, 1024, 64};
    uint64_t blocks = 1, threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (!l->grid[axis] || l->grid[axis] > most_grid[axis] || !l->block[axis] || l->block[axis] > most_block[axis])
            return CUDA_ERROR_INVALID_VALUE;
        if (entry->required_block[axis] && l->block[axis] != entry->required_block[axis])
            return CUDA_ERROR_INVALID_VALUE;
        l->cluster[axis] = l->cluster[axis] ?: attribute_of(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + axis);
        if (l->cluster[axis] && l->grid[axis] % l->cluster[axis])
            return CUDA_ERROR_INVALID_CLUSTER_SIZE;
        blocks *= l->grid[axis], threads *= l->block[axis];
    }
    if (threads > entry->most_threads || l->shared > attribute_of(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES))
        return CUDA_ERROR_INVALID_VALUE;
    uint64_t resident = 2048 / (threads < 64 ? 64 : threads);
    return l->cooperative && blocks > SMS * resident ? CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE : CUDA_SUCCESS;
}

static CUresult start(CUstream stream, CUfunction function, struct launch launch, void **params, void **extra)
{
    if (IN(kernels, function))
        TRY(function_in(stream->context, (CUkernel)function, &function));
    VALID(functions, function);
    CUmodule module = function->module;
    if (module->context != stream->context)
        return CUDA_ERROR_INVALID_HANDLE;
    const struct entry *entry = &module->code.entry[function->entry];
    TRY(check_shape(function, entry, &launch));
    TRY(pack(launch.params, entry, params, extra));
    launch.code = module->code.id, launch.entry = function->entry, launch.device = module->context->device;
    launch.carve_out = attribute_of(function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
    launch.cache_config = attribute_of(function, CACHE_CONFIG);
    memcpy(launch.variables, module->variables, sizeof launch.variables);
    return run(stream, function, launch);
}

#define SHAPE unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared
#define SHAPED(...) ((struct launch){.grid = {gx, gy, gz}, .block = {bx, by, bz}, .shared = shared, __VA_ARGS__})

BOTH(cuLaunchKernel, (CUfunction function, SHAPE, CUstream stream, void **params, void **extra), start(stream, function, SHAPED(), params, extra))
BOTH(cuLaunchCooperativeKernel, (CUfunction function, SHAPE, CUstream stream, void **params),
     start(stream, function, SHAPED(.cooperative = true), params, NULL))

static CUresult start_configured(const CUlaunchConfig *c, CUstream null, CUfunction function, void **params, void **extra)
{
    if (!c)
        return CUDA_ERROR_INVALID_VALUE;
    CUstream stream = c->hStream;
    TRY(resolve(&stream, null));
    struct launch launch = {.grid = {c->gridDimX, c->gridDimY, c->gridDimZ}, .block = {c->blockDimX, c->blockDimY, c->blockDimZ}, .shared = c->sharedMemBytes};
    for (const CUlaunchAttribute *a = c->attrs; a < c->attrs + c->numAttrs; a++)
        if (a->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
            launch.cooperative = a->value.cooperative;
        else if (a->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
            launch.overlaps = a->value.programmaticStreamSerializationAllowed;
        else if (a->id == CU_LAUNCH_ATTRIBUTE_PRIORITY)
            launch.priority = a->value.priority;
        else if (a->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
            memcpy(launch.cluster, &a->value.clusterDim, sizeof launch.cluster);
        else if (a->id != CU_LAUNCH_ATTRIBUTE_IGNORE)
            misuse("this attribute is not faked");
    return start(stream, function, launch, params, extra);
}

EXPORTED CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **params, void **extra)
{
    ENTER;
    return start_configured(config, CU_STREAM_LEGACY, function, params, extra);
}

EXPORTED CUresult cuLaunchKernelEx_ptsz(const CUlaunchConfig *config, CUfunction function, void **params, void **extra)
{
    ENTER;
    return start_configured(config, CU_STREAM_PER_THREAD, function, params, extra);
}
