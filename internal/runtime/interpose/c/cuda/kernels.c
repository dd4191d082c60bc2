// Keeps a record of each kernel that the program launches, from its first launch until its code is unloaded.
#define _GNU_SOURCE
#include "cuda_front.h"

enum { BUCKETS = 4093, REMEMBERED = 13 };
// The driver tells a kernel's library from this version on.
enum { OLDEST_DRIVER = 12050 };

// lock guards the table. The driver is never called while it is held.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct kernel *kernels[BUCKETS];

static struct kernel **slot(const struct context *context, void *handle)
{
    struct kernel **at = &kernels[(uintptr_t)handle % BUCKETS];
    while (*at && ((*at)->handle != handle || (*at)->context != context))
        at = &(*at)->next_in_bucket;
    return at;
}

// forgotten counts the times that records have left the table.
static _Atomic unsigned forgotten;

// Each thread remembers its latest answers, and so takes no lock for them.
struct kernel *known_kernel(const struct context *context, void *handle)
{
    static OWN struct answer {
        const struct context *context;
        void *handle;
        struct kernel *kernel;
        unsigned forgotten;
    } answers[REMEMBERED];
    struct answer *a = &answers[(uintptr_t)handle % REMEMBERED];
    if (a->kernel && a->handle == handle && a->context == context && a->forgotten == forgotten)
        return a->kernel;
    pthread_mutex_lock(&lock);
    *a = (struct answer){context, handle, *slot(context, handle), forgotten};
    pthread_mutex_unlock(&lock);
    return a->kernel;
}

static bool read_parameters(struct kernel *kernel)
{
    struct parameter unused;
    CUresult status;
    while (!(status = DRIVER(cuFuncGetParamInfo)(kernel->function, kernel->parameter_count, &unused.offset, &unused.size)))
        kernel->parameter_count++;
    bool read = status == INVALID_VALUE && (kernel->parameters = calloc(kernel->parameter_count + 1, sizeof *kernel->parameters));
    for (size_t i = 0; read && i < kernel->parameter_count; i++)
        read = !DRIVER(cuFuncGetParamInfo)(kernel->function, i, &kernel->parameters[i].offset, &kernel->parameters[i].size);
    return read;
}

// prepare returns why a kernel can have no sites, or NULL. It loads the function, as its launch is about to, so that no
// timing includes that.
static const char *prepare(struct kernel *kernel)
{
    if (kernel->context->figures.driver < OLDEST_DRIVER)
        return "the driver is older than CUDA 12.5";
    if (!kernel->image)
        return "its module was not seen being loaded";
    if (kernel->image->reason)
        return kernel->image->reason;
    if (!kernel->function && (DRIVER(cuKernelGetFunction)(&kernel->function, kernel->handle) || DRIVER(cuFuncGetModule)(&kernel->module, kernel->function)))
        return "the driver does not describe it";
    DRIVER(cuFuncLoad)(kernel->function);
    const bool described = !DRIVER(cuFuncGetAttribute)(&kernel->max_threads, MAX_THREADS, kernel->function) && read_parameters(kernel);
    return described && (kernel->sites = calloc(MAX_SITES, sizeof *kernel->sites)) ? NULL : "the driver does not describe it";
}

const char *identify(struct kernel *kernel)
{
    const char *name = NULL;
    CUlibrary library;
    if (!DRIVER(cuFuncGetName)(&name, kernel->handle) && !DRIVER(cuFuncGetModule)(&kernel->module, kernel->handle)) {
        kernel->function = kernel->handle;
        kernel->image = find_image(kernel->module, kernel->context);
    } else if (!DRIVER(cuKernelGetName)(&name, kernel->handle) && !DRIVER(cuKernelGetLibrary)(&library, kernel->handle)) {
        kernel->image = find_image(library, NULL);
    }
    return name;
}

static void free_kernel(struct kernel *kernel)
{
    release_image(kernel->image);
    free(kernel->parameters);
    free(kernel->sites);
    free(kernel->name);
    free(kernel);
}

struct kernel *meet_kernel(struct context *context, void *handle)
{
    struct kernel *kernel = handle ? calloc(1, sizeof *kernel) : NULL;
    if (!kernel)
        return NULL;
    kernel->context = context;
    kernel->handle = handle;
    const char *name = identify(kernel) ?: context->figures.driver < OLDEST_DRIVER ? "a kernel" : NULL;
    if (!name || !(kernel->name = strdup(name))) {
        free_kernel(kernel);
        return NULL;
    }
    kernel->reason = prepare(kernel);

    pthread_rwlock_rdlock(&context->gate);
    pthread_mutex_lock(&context->lock);
    pthread_mutex_lock(&lock);
    struct kernel **at = slot(context, handle), *earlier = *at;
    if (!earlier) {
        kernel->next_in_context = context->kernels;
        *at = context->kernels = kernel;
    }
    pthread_mutex_unlock(&lock);
    pthread_mutex_unlock(&context->lock);
    pthread_rwlock_unlock(&context->gate);
    if (earlier)
        free_kernel(kernel);
    return earlier ? earlier : kernel;
}

static struct kernel *take_kernels(struct context *context, const struct image *image)
{
    struct kernel *taken = NULL;
    pthread_rwlock_rdlock(&context->gate);
    pthread_mutex_lock(&context->lock);
    pthread_mutex_lock(&lock);
    forgotten++;
    for (struct kernel **at = &context->kernels, *kernel; (kernel = *at);) {
        if (!image || kernel->image == image) {
            *slot(context, kernel->handle) = kernel->next_in_bucket;
            *at = kernel->next_in_context;
            kernel->next_in_context = taken;
            taken = kernel;
        } else {
            at = &kernel->next_in_context;
        }
    }
    pthread_mutex_unlock(&lock);
    pthread_mutex_unlock(&context->lock);
    pthread_rwlock_unlock(&context->gate);
    return taken;
}

void forget_kernels(struct context *context, const struct image *image)
{
    struct kernel *kernel = take_kernels(context, image);
    const bool entered = kernel && enter_context(context);
    if (entered)
        harvest(context, true);
    for (struct kernel *next; kernel; kernel = next) {
        next = kernel->next_in_context;
        for (int i = 0; i < kernel->site_count; i++) {
            struct site *site = kernel->sites[i].site;
            drop_span(context, &kernel->sites[i]);
            drop_timings(context, site);
            unload_variants(site, entered);
            close_site(site);
        }
        report_passed(&kernel->passed, kernel->name);
        free_kernel(kernel);
    }
    if (entered)
        leave_context();
}

void report_kernels(struct context *context)
{
    if (context->timings && enter_context(context)) {
        harvest(context, true);
        leave_context();
    }
    pthread_mutex_lock(&context->lock);
    for (struct kernel *kernel = context->kernels; kernel; kernel = kernel->next_in_context) {
        for (int i = 0; i < kernel->site_count; i++)
            report_site(kernel->sites[i].site);
        report_passed(&kernel->passed, kernel->name);
    }
    pthread_mutex_unlock(&context->lock);
}
