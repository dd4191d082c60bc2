/* The attributes of an extended launch, which CUDA's run-time and its driver lay out and number alike. */
#pragma once

#include <stdbool.h>

typedef struct {
    enum {
        LAUNCH_IGNORE = 0,
        LAUNCH_ACCESS_POLICY_WINDOW = 1,
        LAUNCH_COOPERATIVE = 2,
        LAUNCH_SYNCHRONIZATION_POLICY = 3,
        LAUNCH_CLUSTER_DIMENSION = 4,
        LAUNCH_CLUSTER_SCHEDULING = 5,
        LAUNCH_STREAM_SERIALIZATION = 6,
        LAUNCH_PRIORITY = 8,
        LAUNCH_SYNC_DOMAIN_MAP = 9,
        LAUNCH_SYNC_DOMAIN = 10,
        LAUNCH_CARVEOUT = 14,
    } id;
    _Alignas(8) int value[16];
} CUlaunchAttribute;

/* As the driver takes it. */
typedef struct {
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    CUlaunchAttribute *attributes;
    unsigned attribute_count;
} CUlaunchConfig;

/* What the attributes make of a launch. */
struct manner {
    bool cooperative;
    /* It may start before the kernel ahead of it has ended. */
    bool overlaps;
    /* Says why no variant can take the attributes, or is null. */
    const char *obstacle;
};

static inline struct manner manner_of(const CUlaunchAttribute *attributes, unsigned count)
{
    struct manner m = {.obstacle = count && !attributes ? "the launch is not valid" : 0};
    for (const CUlaunchAttribute *a = attributes; a && a < attributes + count; a++) {
        switch (a->id) {
        case LAUNCH_COOPERATIVE:
            m.cooperative |= a->value[0] != 0;
            break;
        case LAUNCH_STREAM_SERIALIZATION:
            m.overlaps |= a->value[0] != 0;
            break;
        case LAUNCH_CLUSTER_DIMENSION:
            if (a->value[0] != 1 || a->value[1] != 1 || a->value[2] != 1) {
                m.obstacle = "it is launched in clusters";
            }
            break;
        case LAUNCH_IGNORE:
        case LAUNCH_ACCESS_POLICY_WINDOW:
        case LAUNCH_SYNCHRONIZATION_POLICY:
        case LAUNCH_CLUSTER_SCHEDULING:
        case LAUNCH_PRIORITY:
        case LAUNCH_SYNC_DOMAIN_MAP:
        case LAUNCH_SYNC_DOMAIN:
        case LAUNCH_CARVEOUT:
            break;
        default:
            m.obstacle = "it is launched with an attribute that a variant may not keep";
        }
    }
    return m;
}

/* Copies attributes to a list with room for one more, and lets the launch start before the kernel ahead of it has ended.
 * Returns their number. */
static inline unsigned with_overlap(CUlaunchAttribute *to, const CUlaunchAttribute *from, unsigned count)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        if (from[i].id != LAUNCH_STREAM_SERIALIZATION) {
            to[kept++] = from[i];
        }
    }
    to[kept] = (CUlaunchAttribute){LAUNCH_STREAM_SERIALIZATION, {1}};
    return kept + 1;
}
