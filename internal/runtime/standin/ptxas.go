package standin

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// assemblies holds, for each architecture of PTX such as "compute_80", the flags of each way in which it is assembled.
// They are text for a shell, as nvcc lists them.
type assemblies map[string][]string

func readAssemblies(listing string) assemblies {
	var (
		cicc      = regexp.MustCompile(`(?m)^#\$ \S*cicc"? .* -arch (compute_\w+) .* -o "(.*\.ptx)"`)
		ptxas     = regexp.MustCompile(`(?m)^#\$ ptxas (.*) "(.*\.ptx)"`)
		fatbinary = regexp.MustCompile(`(?m)^#\$ fatbinary .* --cmdline="((?:[^"\\]|\\.)*)"`)
		virtual   = regexp.MustCompile(`-arch=compute_\w+`)
	)
	forDriver := ""
	if m := fatbinary.FindStringSubmatch(listing); m != nil {
		forDriver = strings.ReplaceAll(m[1], `\"`, `"`)
	}
	all, runs := assemblies{}, ptxas.FindAllStringSubmatch(listing, -1)
	for _, written := range cicc.FindAllStringSubmatch(listing, -1) {
		var own []string
		onlyEmbedded := true
		for _, run := range runs {
			if run[2] == written[2] {
				// For a virtual architecture ptxas writes no code, so the PTX's own target takes its place.
				own, onlyEmbedded = append(own, virtual.ReplaceAllString(run[1], "")), onlyEmbedded && virtual.MatchString(run[1])
			}
		}
		if onlyEmbedded {
			own = append(own, forDriver)
		}
		all[written[1]] = own
	}
	return all
}

// assemblersOf returns a ptxas for each way in which the build assembles the PTX of an architecture.
func assemblersOf(ctx context.Context, arch string) ([]toolchain.Assembler, error) {
	var all assemblies
	if err := json.Unmarshal([]byte(os.Getenv(assembliesVariable)), &all); err != nil || len(all[arch]) == 0 {
		return nil, fmt.Errorf("nvcc --dryrun does not show how %s is assembled", arch)
	}
	var assemblers []toolchain.Assembler
	for _, flags := range all[arch] {
		// nvcc gives this text to a shell too, so the words are those that ptxas gets.
		words, err := exec.CommandContext(ctx, "/bin/sh", "-c", `printf '%s\0' `+flags).Output()
		if err != nil {
			return nil, fmt.Errorf("reading the flags of ptxas, %s: %w", flags, err)
		}
		assemblers = append(assemblers, toolchain.Assembler{Path: os.Getenv(ptxasVariable), InBuild: true, Flags: strings.FieldsFunc(string(words), func(r rune) bool { return r == 0 })})
	}
	return assemblers, nil
}
