/* Finds what was prepared for a kernel, once in each context. */

extern const struct coarsen_module *const __start_coarsen_modules_3[] WEAK __attribute__((visibility("hidden")));
extern const struct coarsen_module *const __stop_coarsen_modules_3[] WEAK __attribute__((visibility("hidden")));

#define SIDES(array) {(array)[0], (array)[1], (array)[2]}

struct variant {
    /* Null if it was not loaded. */
    void *function;
    struct coarsen_geometry geometry;
    /* Stands for the preferences that it was last given, or is 0. */
    unsigned long long copied;
};

/* A coarsen_shape of the GPU that applies. */
struct shape {
    struct coarsen_extent extent;
    unsigned sms;
    int variant;
    const char *reason;
    bool any_block, cooperative;
};

/* A kernel in a context. Only its last fields and the variants' `copied` change once it is in the table. */
struct kernel {
    struct kernel *next;
    unsigned long long context;

    const char *entry;
    void *function, *loaded_module;
    int device, sms, max_threads;
    char gpu[128];
    unsigned arch;

    /* Null if coarsen did not compile it. */
    const struct coarsen_module *module;
    const struct coarsen_kernel *table;
    /* Set if different kernels, private to their files, have this entry name. */
    bool ambiguous;
    /* The shapes that apply, or null; and the table's variants, or null if none was loaded. */
    struct shape *shapes;
    size_t shape_count;
    struct variant *variants;
    /* The functions of the table's children, up to a null. */
    void **children;

    struct recorded *recorded;
    unsigned long long launches, variant_launches;
    const char *last_config, *last_reason;
};

/* A program may name one kernel both by its host function and by its handle. */
struct name {
    struct name *next;
    const void *key;
    struct kernel *kernel;
};

enum { BUCKETS = 1024 };
static struct name *names[BUCKETS];
static struct kernel *kernels;
static pthread_mutex_t kernels_lock = PTHREAD_MUTEX_INITIALIZER;

/* Of the GPUs with the device's architecture that have shapes, prefers those of its model, and then the nearest in SMs. */
static const char *nearest_gpu(const struct kernel *k, const struct coarsen_kernel *table)
{
    const char *gpu = NULL;
    unsigned least = UINT_MAX;
    for (const struct coarsen_shape *s = table->shapes; s->gpu; s++) {
        const unsigned other_model = strcmp(s->model, k->gpu) ? 1 << 20 : 0, distance = other_model + abs((int)s->sms - k->sms);
        if (s->arch == k->arch && distance < least) {
            gpu = s->gpu;
            least = distance;
        }
    }
    return gpu;
}

/* Copies the shapes of one GPU, so that a launch looks at no others. */
static void take_shapes(struct kernel *k, const char *gpu)
{
    size_t most = 0;
    while (k->table->shapes[most].gpu) {
        most++;
    }
    k->shapes = calloc(most, sizeof *k->shapes);
    for (const struct coarsen_shape *s = k->table->shapes; k->shapes && s->gpu; s++) {
        if (!strcmp(s->gpu, gpu)) {
            k->shapes[k->shape_count++] = (struct shape){{SIDES(s->grid), SIDES(s->block), s->shared_bytes}, s->sms, s->variant, s->reason, s->any_block, s->cooperative};
        }
    }
}

/* Leaves out a child that the driver cannot name, as the program cannot then have set its attributes. */
static bool find_children(struct kernel *k, const struct coarsen_kernel *table)
{
    size_t count = 0;
    while (table->children[count]) {
        count++;
    }
    void **next = k->children = calloc(count + 1, sizeof *k->children), *function;
    for (size_t i = 0; next && i < count; i++) {
        if (!cuModuleGetFunction(&function, k->loaded_module, table->children[i])) {
            *next++ = function;
        }
    }
    return next;
}

/* A variant's name has a hash of its code, so only those of this very kernel are found in its module. All are loaded
 * now: a load may wait for running kernels, which a program expects of a kernel's first launch alone. */
static bool load_variants(struct kernel *k, const struct coarsen_kernel *table, const char *gpu)
{
    size_t count = 0;
    while (table->variants[count].entry) {
        count++;
    }
    struct variant *variants = calloc(count + 1, sizeof *variants);
    bool any = false;
    for (const struct coarsen_shape *s = table->shapes; variants && s->gpu; s++) {
        if (s->variant < 0 || variants[s->variant].function || strcmp(s->gpu, gpu)) {
            continue;
        }
        const struct coarsen_variant *v = &table->variants[s->variant];
        void *function;
        int threads;
        if (!cuModuleGetFunction(&function, k->loaded_module, v->entry) && !cuFuncGetAttribute(&threads, MAX_THREADS_PER_BLOCK, function)) {
            variants[s->variant] = (struct variant){
                .function = function, .geometry = {SIDES(v->block), SIDES(v->grid_num), SIDES(v->grid_den), v->shared_copies, v->shared_align},
            };
            any = true;
        }
    }
    if (!any || !find_children(k, table)) {
        free(variants);
        return false;
    }
    k->variants = variants;
    return true;
}

/* Takes the table whose variants are in the kernel's module, or else that of the newest PTX that the GPU can run. */
static void find_table(struct kernel *k)
{
    const char *prepared_for = NULL;
    for (const struct coarsen_module *const *at = __start_coarsen_modules_3; at < __stop_coarsen_modules_3; at++) {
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
                prepared_for = gpu;
            }
        }
    }
    if (prepared_for) {
        take_shapes(k, prepared_for);
    }
}

enum key_kind {
    /* From CUDA 13's own launch code. */
    HANDLE,
    /* A host function, which the user may have replaced by a handle or by anything else. */
    UNCHECKED,
    /* A host function or a handle that CUDA has just taken. */
    ACCEPTED,
};

/* The thread's last error is left as it was. After a call that fails, that is possible only if there was none. */
static bool find_function(void **function, const void *key, enum key_kind kind)
{
    Dl_info in_program;
    if (kind == HANDLE || (kind == ACCEPTED && !dladdr(key, &in_program))) {
        return !cuKernelGetFunction(function, key);
    }
    if (kind == UNCHECKED && cudaPeekAtLastError()) {
        return false;
    }
    if (cudaGetFuncBySymbol(function, key)) {
        cudaGetLastError();
        return false;
    }
    return true;
}

static struct kernel *new_kernel(const void *key, enum key_kind kind, unsigned long long context)
{
    struct kernel *k = calloc(1, sizeof *k);
    int major, minor;
    if (!k || !find_function(&k->function, key, kind) || cuFuncGetName(&k->entry, k->function) ||
        cuFuncGetModule(&k->loaded_module, k->function) || cuFuncGetAttribute(&k->max_threads, MAX_THREADS_PER_BLOCK, k->function) ||
        cuCtxGetDevice(&k->device) || cuDeviceGetName(k->gpu, sizeof k->gpu - 1, k->device) ||
        cuDeviceGetAttribute(&k->sms, MULTIPROCESSORS, k->device) ||
        cuDeviceGetAttribute(&major, CAPABILITY_MAJOR, k->device) || cuDeviceGetAttribute(&minor, CAPABILITY_MINOR, k->device)) {
        free(k);
        return NULL;
    }
    k->context = context;
    k->arch = 10 * major + minor;
    find_table(k);
    return k;
}

/* Returns the kernel of the table that has this one's function. That is this one, unless it came second and is freed. */
static struct kernel *add_kernel(struct kernel *made)
{
    for (struct kernel *k = kernels; k; k = k->next) {
        if (k->function == made->function && k->context == made->context) {
            free(made->shapes);
            free(made->variants);
            free(made->children);
            free(made);
            return k;
        }
    }
    made->next = kernels;
    return kernels = made;
}

/* Set once the program is ending. CUDA then unloads its modules and refuses launches, so the table is void. */
static bool ending;

static void end(void);

/* Returns null if CUDA does not know the kernel. The lock is not held while CUDA loads, which may take long. */
static struct kernel *find_kernel(const void *key, enum key_kind kind)
{
    unsigned long long context;
    if (__atomic_load_n(&ending, __ATOMIC_RELAXED) || !current_context(&context)) {
        return NULL;
    }
    struct name **bucket = &names[((size_t)key / 16 + context) % BUCKETS];
    for (const struct name *n = __atomic_load_n(bucket, __ATOMIC_ACQUIRE); n; n = n->next) {
        if (n->key == key && n->kernel->context == context) {
            return n->kernel;
        }
    }
    struct name *name = malloc(sizeof *name);
    struct kernel *made = name ? new_kernel(key, kind, context) : NULL;
    if (!made) {
        free(name);
        return NULL;
    }
    pthread_mutex_lock(&kernels_lock);
    if (!kernels) {
        /* CUDA has registered its own handlers by now, so this one runs before them. */
        atexit(end);
    }
    *name = (struct name){*bucket, key, add_kernel(made)};
    __atomic_store_n(bucket, name, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&kernels_lock);
    return name->kernel;
}

/* Says why find_kernel has returned null. */
static const char *why_unknown(enum key_kind kind)
{
    return __atomic_load_n(&ending, __ATOMIC_RELAXED)   ? "the program is ending"
           : kind == UNCHECKED && cudaPeekAtLastError() ? "an earlier error has not been read, and a look-up might replace it"
                                                        : "CUDA does not say which kernel it is";
}
