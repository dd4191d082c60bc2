/* Finds what was prepared for a kernel, once in each context. */

extern const struct coarsen_module *const __start_coarsen_modules_1[] WEAK __attribute__((visibility("hidden")));
extern const struct coarsen_module *const __stop_coarsen_modules_1[] WEAK __attribute__((visibility("hidden")));

/* A kernel in a context. Only `recorded` changes once it is in the table. */
struct kernel {
    struct kernel *next;
    const void *key;
    unsigned long long context;

    const char *entry;
    void *function, *loaded_module;
    int max_threads;
    char gpu[128];
    unsigned arch;

    /* Null if coarsen did not compile it. */
    const struct coarsen_module *module;
    const struct coarsen_kernel *table;
    /* Set if different kernels, private to their files, have this entry name. */
    bool ambiguous;
    /* The GPU whose shapes apply, or null; and the loaded variants, null where there is none. */
    const char *prepared_for;
    void **variants;

    struct recorded *recorded;
};

enum { BUCKETS = 1024 };
static struct kernel *kernels[BUCKETS];
static pthread_mutex_t kernels_lock = PTHREAD_MUTEX_INITIALIZER;

/* Of the GPUs with the device's architecture that have shapes, prefers the one that is in the device's name. */
static const char *nearest_gpu(const struct kernel *k, const struct coarsen_kernel *table)
{
    const char *gpu = NULL;
    for (const struct coarsen_shape *s = table->shapes; s->gpu; s++) {
        if (s->arch == k->arch && (!gpu || strcasestr(k->gpu, s->gpu))) {
            gpu = s->gpu;
        }
    }
    return gpu;
}

/* A variant's name has a hash of its code, so only those of this very kernel are found in its module. All are loaded
 * now: a load may wait for running kernels, which a program expects of a kernel's first launch alone. */
static bool load_variants(struct kernel *k, const struct coarsen_kernel *table, const char *gpu)
{
    size_t count = 0;
    while (table->variants[count].entry) {
        count++;
    }
    void **functions = calloc(count + 1, sizeof *functions);
    bool any = false;
    for (const struct coarsen_shape *s = table->shapes; functions && s->gpu; s++) {
        if (s->variant < 0 || functions[s->variant] || strcmp(s->gpu, gpu)) {
            continue;
        }
        void *function;
        int threads, carveout;
        if (!cuModuleGetFunction(&function, k->loaded_module, table->variants[s->variant].entry) &&
            !cuFuncGetAttribute(&threads, MAX_THREADS_PER_BLOCK, function)) {
            if (!cuFuncGetAttribute(&carveout, PREFERRED_CARVEOUT, k->function) && carveout >= 0) {
                cuFuncSetAttribute(function, PREFERRED_CARVEOUT, carveout);
            }
            functions[s->variant] = function;
            any = true;
        }
    }
    if (any) {
        k->variants = functions;
    } else {
        free(functions);
    }
    return any;
}

/* Takes the table whose variants are in the kernel's module, or else that of the newest PTX that the GPU can run. */
static void find_table(struct kernel *k)
{
    for (const struct coarsen_module *const *at = __start_coarsen_modules_1; at < __stop_coarsen_modules_1; at++) {
        const struct coarsen_module *m = *at;
        for (const struct coarsen_kernel *table = m->kernels; table->entry; table++) {
            if (m->target > k->arch || strcmp(table->entry, k->entry)) {
                continue;
            }
            k->ambiguous |= k->module && k->module->target == m->target && strcmp(k->table->stem, table->stem);
            const char *gpu = nearest_gpu(k, table);
            if (!k->variants && ((gpu && load_variants(k, table, gpu)) || !k->module || m->target > k->module->target)) {
                k->module = m;
                k->table = table;
                k->prepared_for = gpu;
            }
        }
    }
}

/* The key is a handle from CUDA 13's own launch code, or else a host function, which the user may have replaced by
 * a handle. The thread's last error is left as it was, which is possible only while there is none. */
static bool find_function(void **function, const void *key, bool is_handle)
{
    if (is_handle) {
        return !cuKernelGetFunction(function, key);
    }
    if (cudaPeekAtLastError()) {
        return false;
    }
    if (cudaGetFuncBySymbol(function, key)) {
        cudaGetLastError();
        return false;
    }
    return true;
}

static struct kernel *new_kernel(const void *key, bool is_handle, unsigned long long context)
{
    struct kernel *k = calloc(1, sizeof *k);
    int device, major, minor;
    if (!k || !find_function(&k->function, key, is_handle) || cuFuncGetName(&k->entry, k->function) ||
        cuFuncGetModule(&k->loaded_module, k->function) || cuFuncGetAttribute(&k->max_threads, MAX_THREADS_PER_BLOCK, k->function) ||
        cuCtxGetDevice(&device) || cuDeviceGetName(k->gpu, sizeof k->gpu - 1, device) ||
        cuDeviceGetAttribute(&major, CAPABILITY_MAJOR, device) || cuDeviceGetAttribute(&minor, CAPABILITY_MINOR, device)) {
        free(k);
        return NULL;
    }
    k->key = key;
    k->context = context;
    k->arch = 10 * major + minor;
    find_table(k);
    return k;
}

static struct kernel *search(struct kernel **bucket, const void *key, unsigned long long context)
{
    struct kernel *k = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
    while (k && (k->key != key || k->context != context)) {
        k = k->next;
    }
    return k;
}

/* Returns null if CUDA does not know the kernel. The lock is not held while CUDA loads, which may take long. */
static struct kernel *find_kernel(const void *key, bool is_handle)
{
    unsigned long long context;
    if (!current_context(&context)) {
        return NULL;
    }
    struct kernel **bucket = &kernels[((size_t)key / 16 + context) % BUCKETS];
    struct kernel *k = search(bucket, key, context), *made;
    if (k || !(made = new_kernel(key, is_handle, context))) {
        return k;
    }
    pthread_mutex_lock(&kernels_lock);
    if ((k = search(bucket, key, context))) {
        free(made->variants);
        free(made);
    } else {
        k = made;
        k->next = *bucket;
        __atomic_store_n(bucket, k, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&kernels_lock);
    return k;
}
