/* Appends launches to a launch record, which package launches reads. */

struct recorded {
    struct recorded *next;
    struct launch_class class;
    bool cooperative;
};

/* Reports whether the kernel has had no launch of this one's class. */
static bool is_new(struct kernel *k, const struct launch *l)
{
    const struct launch_class class = class_of(&l->extent);
    pthread_mutex_lock(&kernels_lock);
    struct recorded *r = k->recorded;
    while (r && (r->cooperative != l->manner.cooperative || memcmp(&r->class, &class, sizeof class))) {
        r = r->next;
    }
    const bool added = !r && (r = malloc(sizeof *r));
    if (added) {
        *r = (struct recorded){k->recorded, class, l->manner.cooperative};
        k->recorded = r;
    }
    pthread_mutex_unlock(&kernels_lock);
    return added;
}

static unsigned long long bits_of(const void *value, size_t bytes)
{
    unsigned long long bits = 0;
    memcpy(&bits, value, bytes < sizeof bits ? bytes : sizeof bits);
    return bits;
}

/* Some editors leave the last line open, and a launch that was appended to it would spoil both. */
static bool ends_within_line(const char *path)
{
    struct stat status;
    char last = '\n';
    const int file = !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) {
        return false;
    }
    const bool within = pread(file, &last, 1, status.st_size - 1) == 1 && last != '\n';
    close(file);
    return within;
}

/* Writes the device's attributes under the names of gpu.Figures. One that the driver lacks is left out. */
static void write_figures(FILE *text, int device)
{
    static const struct { const char *name; int attribute; } figures[] = {
        {"sms", MULTIPROCESSORS}, {"clock_khz", 13}, {"memory_clock_khz", 36}, {"bus_bits", 37}, {"l2_bytes", 38},
        {"threads_per_sm", 39}, {"blocks_per_sm", 106}, {"shared_per_sm", 81}, {"shared_reserved", 111}, {"fp64_ratio", 87},
    };
    const char *separator = "";
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        int value;
        if (!cuDeviceGetAttribute(&value, figures[i].attribute, device)) {
            fprintf(text, "%s\"%s\": %d", separator, figures[i].name, value);
            separator = ", ";
        }
    }
}

/* Only integers below 2^32 are written: they may be sizes, and cannot be addresses. A line is one write to the end
 * of the file, so threads and processes can share it. */
static void record_launch(const char *path, const struct kernel *k, const struct launch *l)
{
    const struct coarsen_extent *e = &l->extent;
    char *line = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&line, &length);
    if (!text) {
        return;
    }
    fputs(ends_within_line(path) ? "\n" : "", text);
    fprintf(text, "{\"version\": 2, \"entry\": \"%s\", \"gpu\": \"%s\", \"arch\": %u, \"grid\": [%u, %u, %u], \"block\": [%u, %u, %u], "
                  "\"shared_bytes\": %llu, %s\"integers\": {",
            k->entry, k->gpu, k->arch, e->grid[0], e->grid[1], e->grid[2], e->block[0], e->block[1], e->block[2], e->shared_bytes,
            l->manner.cooperative ? "\"cooperative\": true, " : "");
    const char *separator = "";
    for (size_t i = 0, n = k->ambiguous ? 0 : parameter_count(k); i < n; i++) {
        const struct coarsen_parameter p = k->table->parameters[i];
        if (p.kind == coarsen_integer && bits_of(l->arguments[i], p.bytes) >> 32 == 0) {
            fprintf(text, "%s\"%zu\": %llu", separator, i, bits_of(l->arguments[i], p.bytes));
            separator = ", ";
        }
    }
    fputs("}, \"figures\": {", text);
    write_figures(text, k->device);
    fputs("}}\n", text);
    fclose(text);
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (file < 0 || write(file, line, length) != (ssize_t)length) {
        log_warning("COARSEN_RECORD: cannot write %s: %m", path);
    }
    if (file >= 0) {
        close(file);
    }
    free(line);
}
