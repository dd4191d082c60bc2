/* Sums up at exit what the kernels ran, for COARSEN_LOG=summary. */

static void count_launch(struct kernel *k, const char *config, const char *reason)
{
    __atomic_add_fetch(&k->launches, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&k->variant_launches, !reason, __ATOMIC_RELAXED);
    __atomic_store_n(reason ? &k->last_reason : &k->last_config, reason ?: config, __ATOMIC_RELAXED);
}

/* Lists the kernels that were launched most. It may run while other threads launch. */
static void print_summary(void)
{
    enum { LISTED = 6 };
    const struct kernel *most[LISTED + 1] = {0};
    unsigned long long launches = 0, variant_launches = 0, count = 0;
    pthread_mutex_lock(&kernels_lock);
    for (const struct kernel *k = kernels; k; k = k->next) {
        launches += k->launches, variant_launches += k->variant_launches, count += k->launches > 0;
        int place = LISTED;
        for (; place > 0 && (!most[place - 1] || most[place - 1]->launches < k->launches); place--) {
            most[place] = most[place - 1];
        }
        most[place] = k;
    }
    pthread_mutex_unlock(&kernels_lock);
    fprintf(stderr, "coarsen: %llu of %llu launches ran a variant\n", variant_launches, launches);
    for (int i = 0; i < LISTED && most[i] && most[i]->launches; i++) {
        const struct kernel *k = most[i];
        fprintf(stderr, "  %s: %llu of %llu%s%s%s%s%s\n", k->table ? k->table->name : k->entry, k->variant_launches, k->launches,
                k->last_config ? " as " : "", k->last_config ?: "", k->last_reason ? " (" : "", k->last_reason ?: "", k->last_reason ? ")" : "");
    }
    if (count > LISTED) {
        fprintf(stderr, "  and %llu more\n", count - LISTED);
    }
}
