/* Saves a launch as a workload file, with its PTX and the memory that its arguments point to. */

enum { MAX_BUFFERS = 256, MAX_CONSTANT_BYTES = 1 << 20 };
#define MAX_WORKLOAD_BYTES ((size_t)2 << 30)

/* A whole allocation, since a kernel may reach before its pointer, and two pointers may share one. */
struct buffer {
    address base;
    size_t bytes;
    enum coarsen_kind kind;
    void *before;
};

struct workload {
    const char *folder;
    char name[160];
    struct buffer buffers[MAX_BUFFERS];
    size_t buffer_count, bytes;
    /* The YAML of the arguments and constants. */
    char *text;
    size_t length;
    const char *failure;
};

static void save(struct workload *w, const char *name, const void *data, size_t bytes)
{
    char path[PATH_MAX], partial[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", w->folder, name);
    snprintf(partial, sizeof partial, "%s.%d.%p", path, (int)getpid(), (void *)w);
    FILE *file = fopen(partial, "wbe");
    if (!file || (fwrite(data, 1, bytes, file) != bytes) | fclose(file) || rename(partial, path)) {
        w->failure = strerror(errno);
        unlink(partial);
    }
}

static void *download(struct workload *w, address at, size_t bytes)
{
    void *data = malloc(bytes);
    if (!data || cuMemcpyDtoH_v2(data, at, bytes)) {
        w->failure = "its memory cannot be read";
        free(data);
        return NULL;
    }
    return data;
}

/* Writes a word as a pointer if it lies in an allocation or just past one. */
static bool write_pointer(struct workload *w, FILE *out, address word, enum coarsen_kind kind)
{
    struct buffer b = {.kind = kind};
    if (!word || (cuMemGetAddressRange_v2(&b.base, &b.bytes, word) && cuMemGetAddressRange_v2(&b.base, &b.bytes, word - 1))) {
        return false;
    }
    size_t i = 0;
    while (i < w->buffer_count && w->buffers[i].base != b.base) {
        i++;
    }
    if (i < w->buffer_count) {
        w->buffers[i].kind = w->buffers[i].kind == kind ? kind : coarsen_to_bytes;
    } else if (i == MAX_BUFFERS || (w->bytes += b.bytes) > MAX_WORKLOAD_BYTES) {
        w->failure = "it has over 256 buffers or 2 GiB";
    } else {
        w->buffers[w->buffer_count++] = b;
    }
    fprintf(out, "{into: buffer%zu, at_byte: %llu}", i, word - b.base);
    return true;
}

static void write_struct(struct workload *w, FILE *out, const unsigned char *value, size_t bytes)
{
    const size_t step = bytes % 8 == 0 ? 8 : bytes % 4 == 0 ? 4 : 1;
    fputs("{fields: [", out);
    for (size_t at = 0; at < bytes; at += step) {
        fputs(at ? ", " : "", out);
        if (step < 8 || !write_pointer(w, out, bits_of(value + at, 8), coarsen_to_bytes)) {
            fprintf(out, "{type: uint%zu, value: %llu}", 8 * step, bits_of(value + at, step));
        }
    }
    fputs("]}", out);
}

static void write_argument(struct workload *w, FILE *out, struct coarsen_parameter p, const void *value)
{
    const unsigned long long bits = bits_of(value, p.bytes);
    const bool is_pointer = p.kind >= coarsen_to_bytes;
    if (p.kind == coarsen_struct) {
        write_struct(w, out, value, p.bytes);
    } else if (p.kind == coarsen_float) {
        /* Under some locales printf writes a decimal comma. */
        char number[32];
        const double x = p.bytes == 4 ? *(const float *)value : *(const double *)value;
        snprintf(number, sizeof number, x == x ? "%.17g" : "nan", x);
        char *comma = strchr(number, ',');
        if (comma) {
            *comma = '.';
        }
        fprintf(out, "{type: float%u, value: %s}", 8 * p.bytes, number);
    } else if (p.bytes == 8 && write_pointer(w, out, bits, is_pointer ? p.kind : coarsen_to_bytes)) {
        return;
    } else if (is_pointer || (p.bytes == 8 && !bits)) {
        fputs("{type: pointer, value: 0}", out);
    } else {
        fprintf(out, "{type: uint%u, value: %llu}", 8 * p.bytes, bits);
    }
}

static void write_constants(struct workload *w, FILE *out, const struct kernel *k)
{
    const char *heading = "constants:\n";
    for (size_t i = 0; k->module->variables[i] && !w->failure; i++) {
        address at;
        size_t bytes;
        void *data;
        if (cuModuleGetGlobal_v2(&at, &bytes, k->loaded_module, k->module->variables[i]) || !bytes) {
            continue;
        }
        if (bytes > MAX_CONSTANT_BYTES) {
            fprintf(out, "# %s is over 1 MiB, and starts with its initial value.\n", k->module->variables[i]);
        } else if ((data = download(w, at, bytes))) {
            char name[sizeof w->name + 32];
            snprintf(name, sizeof name, "%s.constant%zu.bin", w->name, i);
            save(w, name, data, bytes);
            fprintf(out, "%s  - {name: '%s', type: uint8, file: %s}\n", heading, k->module->variables[i], name);
            heading = "";
            free(data);
        }
    }
}

/* Takes what the kernel is about to be given. */
static struct workload *begin_workload(const char *folder, const struct kernel *k, const struct launch *l)
{
    struct workload *w = calloc(1, sizeof *w);
    FILE *out = w ? open_memstream(&w->text, &w->length) : NULL;
    if (!out) {
        free(w);
        return NULL;
    }
    w->folder = folder;
    snprintf(w->name, sizeof w->name, "%s-%ux%ux%u-%ux%ux%u-%zu", k->table->stem, l->grid[0], l->grid[1], l->grid[2],
             l->block[0], l->block[1], l->block[2], l->shared_bytes);
    w->failure = !k->module->ptx                            ? "the program was built without COARSEN_EMBED_PTX=1"
                 : k->ambiguous                             ? "different kernels have its name"
                 : is_captured(l)                           ? "it is captured into a graph"
                 : mkdir(folder, 0777) && errno != EEXIST   ? strerror(errno)
                 : cuStreamSynchronize(l->stream)           ? "earlier work has failed"
                                                            : NULL;
    fputs("arguments:\n", out);
    for (size_t i = 0, n = parameter_count(k); i < n && !w->failure; i++) {
        fputs("  - ", out);
        write_argument(w, out, k->table->parameters[i], l->arguments[i]);
        fputs("\n", out);
    }
    if (!w->failure && !w->buffer_count) {
        w->failure = "no argument points to the GPU's memory";
    }
    for (size_t i = 0; i < w->buffer_count && !w->failure; i++) {
        w->buffers[i].before = download(w, w->buffers[i].base, w->buffers[i].bytes);
    }
    if (!w->failure) {
        write_constants(w, out, k);
    }
    fclose(out);
    return w;
}

static void write_buffer(struct workload *w, FILE *out, size_t i, bool is_output)
{
    const struct buffer *b = &w->buffers[i];
    const bool floats = b->kind == coarsen_to_floats && b->bytes % 4 == 0, doubles = b->kind == coarsen_to_doubles && b->bytes % 8 == 0;
    char name[sizeof w->name + 32];
    snprintf(name, sizeof name, "%s.buffer%zu.bin", w->name, i);
    save(w, name, b->before, b->bytes);
    fprintf(out, "  - {name: buffer%zu, type: %s, file: %s%s%s}\n", i, floats ? "float32" : doubles ? "float64" : "uint8", name,
            is_output ? ", output: true" : "", !is_output ? "" : floats ? ", tolerance: 1e-5" : doubles ? ", tolerance: 1e-12" : "");
}

/* The outputs are the buffers that the launch changed, or all if it changed none. The workload file is written last. */
static void write_workload(struct workload *w, const struct kernel *k, const struct launch *l)
{
    bool changed[MAX_BUFFERS] = {false}, any = false;
    for (size_t i = 0; i < w->buffer_count && !w->failure; i++) {
        void *after = download(w, w->buffers[i].base, w->buffers[i].bytes);
        any |= changed[i] = after && memcmp(after, w->buffers[i].before, w->buffers[i].bytes);
        free(after);
    }
    char *text = NULL, name[sizeof w->name + 8];
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) {
        w->failure = strerror(errno);
        return;
    }
    fprintf(out, "version: 1\nname: %.100s\nfamily: %s\nsource: %s\nkernel: '%s'\ngrid: [%u, %u, %u]\nblock: [%u, %u, %u]\nshared: %zu\nbuffers:\n",
            w->name, k->table->stem, k->module->ptx_file, k->entry, l->grid[0], l->grid[1], l->grid[2], l->block[0], l->block[1], l->block[2],
            l->shared_bytes);
    for (size_t i = 0; i < w->buffer_count && !w->failure; i++) {
        write_buffer(w, out, i, changed[i] || !any);
    }
    fputs(w->text, out);
    fclose(out);
    if (!w->failure) {
        save(w, k->module->ptx_file, k->module->ptx, strlen(k->module->ptx));
    }
    if (!w->failure) {
        snprintf(name, sizeof name, "%s.yaml", w->name);
        save(w, name, text, length);
    }
    free(text);
}

static void end_workload(struct workload *w, const struct kernel *k, const struct launch *l, bool launched)
{
    if (!w->failure && (!launched || cuStreamSynchronize(l->stream))) {
        w->failure = "the launch failed";
    }
    if (!w->failure) {
        write_workload(w, k, l);
    }
    if (w->failure) {
        fprintf(stderr, "coarsen: warning: no workload of %s is written to %s: %s\n", k->table->name, w->folder, w->failure);
    }
    for (size_t i = 0; i < w->buffer_count; i++) {
        free(w->buffers[i].before);
    }
    free(w->text);
    free(w);
}
