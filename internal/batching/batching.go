// Package batching holds the device code that merges device-side launches, and lays out the memory that it uses.
// runtime.cu explains the protocol.
package batching

import (
	_ "embed"
	"strings"

	"github.com/coarsen/coarsen/internal/ptx"
)

// The header and the comments go, and the functions become private to the module that takes them in.
//go:generate nvcc -ptx -rdc=true -arch=compute_75 runtime.cu -o runtime.ptx
//go:generate sed -i -e "1,/^[.]address_size/d" -e "/^\\s*[/][/]/d" -e "/^$/d" -e "s/^[.]visible //" runtime.ptx

//go:embed runtime.ptx
var runtime string

// The functions of runtime.cu.
const (
	Begin   = "coarsen_begin"
	IsSmall = "coarsen_is_small"
	Record  = "coarsen_record"
	Launch  = "coarsen_launch"
	End     = "coarsen_end"
	Find    = "coarsen_find"
)

// Support returns the pieces of PTX that a module lacks to hold a variant with this plan. Equal pieces must stand
// only once in a module.
func (p Plan) Support(m *ptx.Module) (pieces []string) {
	if m.Function(Begin) == nil {
		pieces = append(pieces, strings.TrimSpace(runtime))
	}
	if pool := p.pool(); p.Granularity != 0 && m.Variable(pool.name) == nil {
		pieces = append(pieces, pool.declaration())
	}
	return pieces
}
