package transform

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/kernels"
)

// shape writes d as "4x2", without trailing ones.
func shape(d kernels.Dim3) string {
	return strings.TrimSuffix(strings.TrimSuffix(fmt.Sprintf("%dx%dx%d", d[0], d[1], d[2]), "x1"), "x1")
}

// ID returns the config's stable name, such as "w128-f4", "b2-t4-s64" or "grid-i128".
func (c Config) ID() string {
	switch {
	case c == Original:
		return "original"
	case c.Early:
		return strings.TrimPrefix(c.WithEarly(false).ID()+"-early", "original-")
	}
	parts := c.Launches.parts()
	if c.unrefined() == neutral {
		parts = []string{"t1"}
	}
	add := func(letter string, d kernels.Dim3) {
		if d != ones {
			parts = append(parts, letter+shape(d))
		}
	}
	factor := "t"
	if c.regroups() {
		parts, factor = append(parts, "w"+shape(c.Workgroup)), "f"
	}
	add("p", kernels.Dim3{c.Pack, 1, 1})
	add("b", c.Blocks)
	add(factor, c.Factor)
	add("s", c.Stride)
	switch c.Lowering {
	case Agree:
		parts = append(parts, "agree")
	case Serial:
		parts = append(parts, "serial")
	case Auto:
	}
	if c.Unroll != 0 {
		parts = append(parts, fmt.Sprint("u", c.Unroll))
	}
	if c.Registers != 0 {
		parts = append(parts, fmt.Sprint("r", c.Registers))
	}
	return strings.Join(parts, "-")
}

// String returns the ID.
func (c Config) String() string { return c.ID() }

// ParseConfig reads an ID, in any letter case.
func ParseConfig(id string) (Config, error) {
	text := strings.ToLower(strings.TrimSpace(id))
	if text == "original" || text == "early" {
		return Original.WithEarly(text == "early"), nil
	}
	c := neutral
	sized := regexp.MustCompile(`^[wpbfts][1-9]\d{0,3}(x[1-9]\d{0,3}){0,2}$`)
	counted := regexp.MustCompile(`^[icur][1-9]\d{0,5}$`)
	for part := range strings.SplitSeq(text, "-") {
		switch {
		case part == "early":
			c.Early = true
		case part == "loop":
			c.Launches.Loop = true
		case part == "agree":
			c.Lowering = Agree
		case part == "serial":
			c.Lowering = Serial
		case part != "" && slices.Contains(granularityNames[:], part):
			c.Launches.Granularity = Granularity(slices.Index(granularityNames[:], part))
		case counted.MatchString(part):
			n, _ := strconv.Atoi(part[1:]) // it has six digits at most
			c.set(part[0], kernels.Dim3{uint32(n)})
		case sized.MatchString(part):
			d, err := kernels.ParseDim3(strings.ReplaceAll(part[1:], "x", ","))
			if err != nil {
				return Original, err
			}
			c.set(part[0], d)
		default:
			return Original, fault.Inputf("config %q: %q is not part of an ID such as w128-f4, b2-t4, grid-i128 or original; coarsen predict --top 0 lists the IDs", id, part)
		}
	}
	if err := c.check(); err != nil {
		return Original, fault.Inputf("config %q: %w", id, err)
	}
	if c.ID() != text {
		return Original, fault.Inputf("config %q is not an ID as coarsen writes them; did you mean %s?", id, c.ID())
	}
	return c, nil
}

func (c *Config) set(letter byte, d kernels.Dim3) {
	switch letter {
	case 'w':
		c.Workgroup = d
	case 'p':
		c.Pack = d[0]
	case 'b':
		c.Blocks = d
	case 'i':
		c.Launches.Threshold = d[0]
	case 'c':
		c.Launches.Factor = d[0]
	case 'u':
		c.Unroll = d[0]
	case 'r':
		c.Registers = d[0]
	case 's':
		c.Stride = d
	default:
		c.Factor = d
	}
}

// Describe says in words what the config does.
func (c Config) Describe() string {
	if c.Early {
		return c.WithEarly(false).Describe() + ", started while the kernel before it drains"
	}
	if c == Original {
		return "the kernel as its author launches it"
	}
	parts := c.Launches.describe()
	if c.unrefined() == neutral {
		parts = []string{"the author's launch, with fewer waits for memory"}
	}
	if c.regroups() {
		parts = append(parts, "workgroups of "+shape(c.Workgroup))
	}
	if c.Pack > 1 {
		parts = append(parts, fmt.Sprintf("%d blocks side by side in one", c.Pack))
	}
	if c.Blocks != ones {
		parts = append(parts, shape(c.Blocks)+" blocks merged into one")
	}
	switch {
	case c.Factor == ones:
	case c.Stride == ones:
		parts = append(parts, "each thread does the work of "+shape(c.Factor)+" neighbours")
	default:
		parts = append(parts, "each thread does the work of "+shape(c.Factor)+", "+shape(c.Stride)+" apart")
	}
	switch c.Lowering {
	case Agree:
		parts = append(parts, "interleaved wherever they branch alike")
	case Serial:
		parts = append(parts, "one by one after a branch")
	case Auto:
	}
	if c.Unroll != 0 {
		parts = append(parts, fmt.Sprintf("%d trips of a loop together", c.Unroll))
	}
	if c.Registers != 0 {
		parts = append(parts, fmt.Sprintf("up to %d registers", c.Registers))
	}
	return strings.Join(parts, ", ")
}
