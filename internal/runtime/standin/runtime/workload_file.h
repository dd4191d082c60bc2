/* Saves a workload as a workload file, with its PTX and its data. Where a name is taken, -2, -3 and so on are tried. */

enum { SUFFIX_BYTES = 16 };

static void write_suffix(char suffix[SUFFIX_BYTES], unsigned attempt)
{
    *suffix = '\0';
    if (attempt > 1) {
        snprintf(suffix, SUFFIX_BYTES, "-%u", attempt);
    }
}

/* All the workloads of a module share its PTX. This gives the file its name, and returns 0 or an errno. */
static int save_ptx(const char *folder, const struct coarsen_module *m, struct file *ptx)
{
    *ptx = (struct file){.data = m->ptx, .bytes = strlen(m->ptx)};
    for (unsigned attempt = 1;; attempt++) {
        char suffix[SUFFIX_BYTES];
        write_suffix(suffix, attempt);
        snprintf(ptx->name, sizeof ptx->name, "%.*s%s.ptx", (int)strcspn(m->ptx_file, "."), m->ptx_file, suffix);
        const int error = save_files(folder, ptx, 1);
        if (error != EEXIST) {
            return error;
        }
        /* Another process may just have saved it. */
        if (is_saved(folder, ptx)) {
            return 0;
        }
    }
}

/* Writes the buffers, arguments and constants, and returns how many files of data it has listed for them. */
static size_t write_data(const struct workload *w, const struct kernel *k, FILE *out, const char *name, struct file *files)
{
    struct file *f = files;
    fputs("buffers:\n", out);
    for (size_t i = 0; i < w->buffer_count; i++, f++) {
        const struct buffer *b = &w->buffers[i];
        const bool floats = b->kind == coarsen_to_floats && b->bytes % 4 == 0, doubles = b->kind == coarsen_to_doubles && b->bytes % 8 == 0;
        *f = (struct file){.data = b->before, .bytes = b->bytes};
        snprintf(f->name, sizeof f->name, "%s.buffer%zu.bin", name, i);
        fprintf(out, "  - {name: buffer%zu, type: %s, file: %s%s%s}\n", i, floats ? "float32" : doubles ? "float64" : "uint8", f->name,
                b->is_output ? ", output: true" : "", !b->is_output ? "" : floats ? ", tolerance: 1e-5" : doubles ? ", tolerance: 1e-12" : "");
    }
    fputs(w->text, out);
    const char *heading = "constants:\n";
    for (const struct constant *c = w->constants; c < w->constants + w->constant_count; c++) {
        if (!c->data) {
            fprintf(out, "# %s is over 1 MiB, and starts with its initial value.\n", k->module->variables[c->index]);
            continue;
        }
        *f = (struct file){.data = c->data, .bytes = c->bytes};
        snprintf(f->name, sizeof f->name, "%s.constant%zu.bin", name, c->index);
        fprintf(out, "%s  - {name: '%s', type: uint8, file: %s}\n", heading, k->module->variables[c->index], f->name);
        heading = "";
        f++;
    }
    return f - files;
}

/* The workload file is added last, so it never lacks its data. Returns as save_files does. */
static int save_attempt(const struct workload *w, const struct kernel *k, const struct launch *l, const char *source, unsigned attempt)
{
    const struct coarsen_extent *e = &l->extent;
    char shape[160], suffix[SUFFIX_BYTES], name[sizeof shape + sizeof suffix], *text = NULL;
    snprintf(shape, sizeof shape, "%s-%ux%ux%u-%ux%ux%u-%llu", k->table->stem, e->grid[0], e->grid[1], e->grid[2],
             e->block[0], e->block[1], e->block[2], e->shared_bytes);
    write_suffix(suffix, attempt);
    snprintf(name, sizeof name, "%s%s", shape, suffix);
    size_t length = 0;
    struct file *files = calloc(w->buffer_count + w->constant_count + 1, sizeof *files);
    FILE *out = files ? open_memstream(&text, &length) : NULL;
    int error = ENOMEM;
    if (out) {
        fprintf(out, "version: 1\nname: %.*s%s\nfamily: %s\nsource: %s\nkernel: '%s'\ngrid: [%u, %u, %u]\nblock: [%u, %u, %u]\nshared: %llu\n",
                100 - (int)strlen(suffix), shape, suffix, k->table->stem, source, k->entry, e->grid[0], e->grid[1], e->grid[2],
                e->block[0], e->block[1], e->block[2], e->shared_bytes);
        fputs(l->manner.cooperative ? "cooperative: true\n" : "", out);
        const size_t count = write_data(w, k, out, name, files);
        if (!fclose(out)) {
            files[count] = (struct file){.data = text, .bytes = length};
            snprintf(files[count].name, sizeof files[count].name, "%s.yaml", name);
            error = save_files(w->folder, files, count + 1);
        }
    }
    free(text);
    free(files);
    return error;
}

/* Returns 0 or an errno. */
static int save_workload(const struct workload *w, const struct kernel *k, const struct launch *l)
{
    struct file ptx;
    int error = save_ptx(w->folder, k->module, &ptx);
    if (error) {
        return error;
    }
    unsigned attempt = 1;
    do {
        error = save_attempt(w, k, l, ptx.name, attempt++);
    } while (error == EEXIST);
    return error;
}

static void end_workload(struct workload *w, const struct kernel *k, const struct launch *l, bool launched)
{
    if (!w->failure && (!launched || cuStreamSynchronize(l->stream))) {
        w->failure = "the launch failed";
    }
    if (!w->failure) {
        find_outputs(w);
    }
    if (!w->failure) {
        const int error = save_workload(w, k, l);
        w->failure = error ? strerror(error) : NULL;
    }
    if (w->failure) {
        log_warning("no workload of %s is written to %s: %s", k->table->name, w->folder, w->failure);
    }
    for (size_t i = 0; i < w->buffer_count; i++) {
        free(w->buffers[i].before);
    }
    for (size_t i = 0; i < w->constant_count; i++) {
        free(w->constants[i].data);
    }
    free(w->constants);
    free(w->text);
    free(w);
}
