/* What a compiled file tells the run-time about its kernels. This is also included into users' files, so it has no
 * includes. A change to the layout needs a new section name, since objects of two releases may meet in one link. */
#define COARSEN_SECTION "coarsen_modules_3"

/* The numbers are those of a coarsen_geometry. That type is not used here, as a user's file may have it from a header of its own. */
struct coarsen_variant {
    const char *entry, *config;
    unsigned block[3], grid_num[3], grid_den[3], shared_copies, shared_align;
    /* If set, it begins by waiting for the kernel before it. */
    int early;
};

/* A launch that a choice was made for. It stands for the launches that it is nearest to. */
struct coarsen_shape {
    /* The GPU's short name, and the driver's name for it, which may be empty. */
    const char *gpu, *model;
    unsigned arch, sms, grid[3], block[3], shared_bytes;
    /* An index, or -1 for the original, which then has a reason. */
    int variant;
    const char *reason;
    /* If set, the variant serves every block, and is written for blocks of one thread. */
    int any_block;
    int cooperative;
};

enum coarsen_kind { coarsen_integer, coarsen_float, coarsen_struct, coarsen_to_bytes, coarsen_to_floats, coarsen_to_doubles };

struct coarsen_parameter {
    enum coarsen_kind kind;
    unsigned bytes;
};

/* Each list ends with an element of zeros. */
struct coarsen_kernel {
    const char *entry, *name;
    /* Starts the names of its workload files. Two kernels with one entry name have the same only if their code is. */
    const char *stem;
    /* Says why it has no shapes. */
    const char *left_alone;
    const struct coarsen_parameter *parameters;
    const struct coarsen_variant *variants;
    const struct coarsen_shape *shapes;
    /* The entries of the kernels that it launches, at any depth. */
    const char *const *children;
};

/* The PTX of one file for one architecture. The section holds pointers to these. */
struct coarsen_module {
    unsigned target;
    const struct coarsen_kernel *kernels;
    /* The PTX without variants, and the variables that a workload must fill. Null unless asked for. */
    const char *ptx, *ptx_file;
    const char *const *variables;
};
