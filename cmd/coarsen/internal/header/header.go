// Package header writes a C header that computes a variant's launch for any grid.
package header

import (
	"fmt"
	"strings"

	"github.com/coarsen/coarsen/internal/runtime/ccore"
	"github.com/coarsen/coarsen/internal/text/ctext"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/predict"
)

const opening = "/* Written by coarsen: how to launch the variant"

// Is reports whether a file that begins with head is such a header.
func Is(head []byte) bool { return strings.HasPrefix(string(head), opening) }

// layout is C99 and C++. The struct carries its version in its guard, so that any number of headers can be included together.
// The other guard names the config and block too, so that two variants of one entry clash instead of hiding one another.
const layout = opening + ` @id.
 * It replaces only launches with a block of @authorBlock and @authorShared bytes of dynamic shared memory.@early */
#ifndef @guard
#define @guard

@core
#ifndef COARSEN_LAUNCH_V1
#define COARSEN_LAUNCH_V1
struct coarsen_launch {
    const char *entry;
    unsigned grid[3], block[3];
    /* Dynamic shared memory. If the original opts in to over 48 KiB, do so for this entry too. */
    unsigned shared_bytes;
    /* Pass the first extra_count of these after the kernel's own arguments. */
    unsigned extra_args[3], extra_count;
};
#endif

/* Fills in the launch that does the work of the original's grid of x by y by z blocks, and returns 1.
 * Returns 0 if either grid is past CUDA's limits: launch the original then. */
static inline int @function(unsigned x, unsigned y, unsigned z, struct coarsen_launch *launch)
{
    const struct coarsen_geometry geometry = {{@block}, {@numerator}, {@denominator}, @sharedCopies, @sharedAlign};
    const struct coarsen_extent original = {{x, y, z}, {@authorSides}, @authorShared};
    struct coarsen_extent variant;
    if (!coarsen_is_valid(&original) || !coarsen_rescale(&geometry, &original, &variant)) {
        return 0;
    }
    for (int d = 0; d < 3; d++) {
        launch->grid[d] = variant.grid[d];
        launch->block[d] = variant.block[d];
        launch->extra_args[d] = original.grid[d];
    }
    launch->entry = @entry;
    launch->shared_bytes = (unsigned)variant.shared_bytes;
    launch->extra_count = @extraCount;
    return 1;
}

#endif
`

// Text returns the header of a variant that was built for the author's launch.
func Text(result *predict.Result, author kernels.Launch) string {
	v := result.Variant
	return strings.NewReplacer(
		"@early", map[bool]string{true: "\n * To start it early, launch it with the attribute for programmatic stream serialization."}[v.Config.Early],
		"@id", v.Config.ID(),
		"@authorBlock", author.Block.String(),
		"@core", ccore.Geometry,
		"@authorSides", ctext.List(author.Block),
		"@authorShared", fmt.Sprint(author.SharedBytes),
		"@guard", "COARSEN_"+ctext.Identifier(fmt.Sprintf("%s_%s_%v_%d", v.Entry, v.Config, author.Block, author.SharedBytes)),
		"@function", Function(v.Entry),
		"@block", ctext.List(v.Geometry.Block),
		"@numerator", ctext.List(v.Geometry.GridNum),
		"@denominator", ctext.List(v.Geometry.GridDen),
		"@entry", ctext.String(v.Entry),
		"@sharedCopies", fmt.Sprint(v.Geometry.SharedCopies),
		"@sharedAlign", fmt.Sprint(v.Geometry.SharedAlign),
		"@extraCount", fmt.Sprint(len(result.ExtraArgs)),
	).Replace(layout)
}

// Function returns the name of the function in an entry's header.
func Function(entry string) string { return "coarsen_launch_" + ctext.Identifier(entry) }
