/* Times the kernels of any CUDA program, through CUPTI. docs/programs.md says how to build and load it.
 *
 * At exit it appends "kernel NAME LAUNCHES NANOSECONDS" lines to the file that KERNELTIME_OUT names. With KERNELTIME_DIGEST
 * set it adds "digest HASH", of all that cudaMemcpy brought to the host, which tells whether two builds give the same results. */
#include <cupti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KERNELS = 4096, BUFFER_BYTES = 8 << 20 };

static struct {
    char *name;
    unsigned long long launches, nanoseconds;
} kernels[MAX_KERNELS];
static unsigned long long digest = 14695981039346656037ull;

static void give_buffer(uint8_t **buffer, size_t *bytes, size_t *max_records)
{
    *buffer = malloc(*bytes = BUFFER_BYTES);
    *max_records = 0;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes, size_t used)
{
    CUpti_Activity *record = NULL;
    while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
        const CUpti_ActivityKernel9 *launch = (const CUpti_ActivityKernel9 *)record;
        int i = 0;
        while (kernels[i].name && strcmp(kernels[i].name, launch->name)) {
            if (++i == MAX_KERNELS - 1) {
                abort();
            }
        }
        if (!kernels[i].name) {
            kernels[i].name = strdup(launch->name);
        }
        kernels[i].launches++;
        kernels[i].nanoseconds += launch->end - launch->start;
    }
    free(buffer);
}

static void after_copy(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data)
{
    const CUpti_CallbackData *call = data;
    const cudaMemcpy_v3020_params *copy = call->functionParams;
    if (call->callbackSite == CUPTI_API_EXIT && copy->kind == cudaMemcpyDeviceToHost) {
        for (size_t at = 0; at < copy->count; at += sizeof digest) {
            unsigned long long word = 0;
            if (at + sizeof word <= copy->count) {
                memcpy(&word, (const char *)copy->dst + at, sizeof word);
            } else {
                memcpy(&word, (const char *)copy->dst + at, copy->count - at);
            }
            digest = ((digest << 29 | digest >> 35) ^ word) * 1099511628211ull;
        }
    }
}

static void report(void)
{
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    FILE *out = fopen(getenv("KERNELTIME_OUT") ? getenv("KERNELTIME_OUT") : "/dev/stderr", "a");
    if (!out) {
        perror("KERNELTIME_OUT");
        return;
    }
    for (int i = 0; kernels[i].name; i++) {
        fprintf(out, "kernel %s %llu %llu\n", kernels[i].name, kernels[i].launches, kernels[i].nanoseconds);
    }
    if (getenv("KERNELTIME_DIGEST")) {
        fprintf(out, "digest %016llx\n", digest);
    }
    fclose(out);
}

/* The driver calls this. Kernels are traced one at a time: tracing concurrent ones adds a cost to each block,
 * which would flatter a variant that has fewer. */
int InitializeInjection(void)
{
    CUpti_SubscriberHandle subscriber;
    if (cuptiActivityRegisterCallbacks(give_buffer, take_buffer) || cuptiActivityEnable(CUPTI_ACTIVITY_KIND_KERNEL) ||
        (getenv("KERNELTIME_DIGEST") && (cuptiSubscribe(&subscriber, after_copy, NULL) ||
                                         cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_cudaMemcpy_v3020)))) {
        fputs("kerneltime: CUPTI does not start\n", stderr);
        return 0;
    }
    atexit(report);
    return 1;
}
