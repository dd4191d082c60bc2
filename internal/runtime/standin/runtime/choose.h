/* Picks the variant for a launch, and starts it. */

struct launch {
    struct coarsen_extent extent;
    void **arguments;
    /* As the driver names it. */
    void *stream;
    CUlaunchAttribute *attributes;
    unsigned attribute_count;
    struct manner manner;
};

/* A launch that CUDA would refuse must be refused as ever, though a variant might take it. */
static bool is_valid(const struct kernel *k, const struct launch *l)
{
    const struct coarsen_extent *e = &l->extent;
    int most = 0;
    return coarsen_is_valid(e) && volume(e->block) <= k->max_threads &&
           (!e->shared_bytes || (!cuFuncGetAttribute(&most, MAX_DYNAMIC_SHARED_BYTES, k->function) && e->shared_bytes <= (size_t)most)) &&
           (!l->manner.cooperative || (!cuOccupancyMaxActiveBlocksPerMultiprocessor(&most, k->function, volume(e->block), e->shared_bytes) &&
                                       volume(e->grid) <= (double)most * k->sms));
}

static const struct shape *nearest_shape(const struct kernel *k, const struct coarsen_extent *launch, bool cooperative)
{
    const struct shape *nearest = NULL;
    struct nearest best = {0};
    for (const struct shape *s = k->shapes; s < k->shapes + k->shape_count; s++) {
        if (s->cooperative == cooperative && is_in_reach(&s->extent, s->sms, launch, k->sms) && is_nearer(&best, &s->extent, launch)) {
            nearest = s;
        }
    }
    return nearest;
}

/* Restates a launch in another block, with its grid rounded up. Returns false if it has 2^31 threads along a side. */
static bool in_blocks_of(const unsigned block[3], const struct coarsen_extent *launch, struct coarsen_extent *restated)
{
    *restated = *launch;
    for (int d = 0; d < 3; d++) {
        const unsigned long long threads = (unsigned long long)launch->grid[d] * launch->block[d];
        if (threads > COARSEN_MAX_GRID_X) {
            return false;
        }
        restated->grid[d] = (threads + block[d] - 1) / block[d];
        restated->block[d] = block[d];
    }
    return true;
}

/* Where the variants serve every block, a launch is taken for one of as many threads in the nearest that was guessed. */
static const struct shape *shape_for(const struct kernel *k, const struct coarsen_extent *launch, bool cooperative)
{
    if (!k->shapes[0].any_block) {
        return nearest_shape(k, launch, cooperative);
    }
    const unsigned *block = NULL;
    double least = 0;
    for (const struct shape *s = k->shapes; s < k->shapes + k->shape_count; s++) {
        double larger = 1, smaller = 1;
        for (int d = 0; d < 3; d++) {
            const unsigned own = s->extent.block[d], given = launch->block[d];
            larger *= own > given ? own : given;
            smaller *= own > given ? given : own;
        }
        if (!block || larger < least * smaller) {
            block = s->extent.block;
            least = larger / smaller;
        }
    }
    struct coarsen_extent restated;
    return in_blocks_of(block, launch, &restated) ? nearest_shape(k, &restated, cooperative) : NULL;
}

/* Gives a variant the original's opt-in to a large shared memory. Merged blocks get none, as the model assumed. */
static bool fits_shared(void *function, const struct coarsen_geometry *g, size_t bytes)
{
    int most;
    return !bytes || (!cuFuncGetAttribute(&most, MAX_DYNAMIC_SHARED_BYTES, function) && bytes <= (size_t)most) ||
           (g->shared_copies <= 1 && !cuFuncSetAttribute(function, MAX_DYNAMIC_SHARED_BYTES, (int)bytes));
}

static size_t parameter_count(const struct kernel *k)
{
    size_t n = 0;
    while (k->table->parameters[n].bytes) {
        n++;
    }
    return n;
}

static bool is_captured(const struct launch *l)
{
    int status;
    return cuStreamIsCapturing(l->stream, &status) || status;
}

/* Launches a function with the attributes and the stream of another's launch. */
static int start(void *function, const struct coarsen_extent *e, const struct launch *l, bool early, void **arguments)
{
    CUlaunchAttribute more[l->attribute_count + 1];
    const CUlaunchConfig config = {
        SIDES(e->grid), SIDES(e->block), e->shared_bytes, l->stream,
        early ? more : l->attributes, early ? with_overlap(more, l->attributes, l->attribute_count) : l->attribute_count,
    };
    return config.attribute_count ? cuLaunchKernelEx(&config, function, arguments, NULL)
                                  : cuLaunchKernel(function, e->grid[0], e->grid[1], e->grid[2], e->block[0], e->block[1], e->block[2], e->shared_bytes, l->stream, arguments, NULL);
}

/* Starts a variant, sets *config and returns null; or starts nothing, and returns the reason. */
static const char *launch_variant(const struct kernel *k, const struct launch *l, bool in_graphs, const char **config)
{
    if (!k->table) {
        return "coarsen did not compile it for this GPU";
    }
    if (!k->shapes) {
        return k->table->left_alone ? k->table->left_alone : "nothing was prepared for this GPU";
    }
    if (l->manner.obstacle) {
        return l->manner.obstacle;
    }
    const struct shape *s = shape_for(k, &l->extent, l->manner.cooperative);
    if (!s) {
        return l->manner.cooperative ? "nothing was prepared for a cooperative launch of this shape" : "nothing was prepared for this shape";
    }
    if (s->variant < 0) {
        return s->reason;
    }
    struct variant *v = k->variants ? &k->variants[s->variant] : NULL;
    if (!v || !v->function) {
        return "the variant is not in the code that was loaded";
    }
    if (!is_valid(k, l)) {
        return "the launch is not valid";
    }
    const bool captured = is_captured(l);
    if (captured && !in_graphs) {
        return "it is captured into a graph";
    }
    static const unsigned one_thread[3] = {1, 1, 1};
    struct coarsen_extent served = l->extent, prepared = s->extent, e;
    if ((s->any_block && !(in_blocks_of(one_thread, &l->extent, &served) && in_blocks_of(one_thread, &s->extent, &prepared))) ||
        !coarsen_rescale(&v->geometry, &served, &e) || !suits(&v->geometry, prepared.grid, served.grid)) {
        return "the variant does not suit this grid";
    }
    if (needs_cluster(k, k->function)) {
        return "it is set to run in clusters";
    }
    if (has_changed_child(k)) {
        return "a kernel that it may launch has attributes of its own";
    }
    if (!copy_preferences(k, v, captured)) {
        return "the variant did not take its attributes";
    }
    if (!fits_shared(v->function, &v->geometry, e.shared_bytes)) {
        return "the variant would need too much shared memory";
    }
    const size_t n = parameter_count(k);
    if (n && !l->arguments) {
        return "the launch is not valid";
    }
    void *arguments[n + 3];
    for (size_t i = 0; i < n + 3; i++) {
        arguments[i] = i < n ? l->arguments[i] : (void *)&served.grid[i - n];
    }
    if (start(v->function, &e, l, k->table->variants[s->variant].early && !captured, arguments)) {
        return "the driver refused the variant";
    }
    *config = k->table->variants[s->variant].config;
    return NULL;
}
