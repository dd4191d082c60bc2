package datasets

import "slices"

// sealed is a quarter of the corpus's scored families, drawn at random before any of them was measured.
var sealed = []string{
	"activation", "convolution", "database", "dynamic_programming", "fem_operator", "graph_analytics", "hashing",
	"histogram", "matmul", "optimiser", "ray_tracing", "resample", "search", "spmm", "stencil",
	// These are a quarter of the families that came after the first release.
	"array_expression", "audio_coding", "board_games", "econometrics", "hydrology", "radiative_transfer", "tensor_tiles",
}

// Sealed reports whether a family is one of those that had no part in choosing the features and the settings of
// training. A score on them cannot have been tuned for.
func Sealed(family string) bool { return slices.Contains(sealed, family) }
