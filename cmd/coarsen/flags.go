package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/settings"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/text/onoff"
	"github.com/coarsen/coarsen/transform"
)

// parsed is a flag whose text is checked as it is set, by the command line or by a setting.
type parsed[T any] struct {
	value T
	given bool

	text, placeholder string
	parse             func(string) (T, error)
}

// define adds the flag to a command. The placeholder stands for its value in the help.
func (f *parsed[T]) define(cmd *cobra.Command, name, placeholder string, parse func(string) (T, error), usage string) {
	f.placeholder, f.parse = placeholder, parse
	cmd.Flags().Var(f, name, usage)
}

// defineSetting is define for a flag that a variable or the settings file may give too.
func (f *parsed[T]) defineSetting(cmd *cobra.Command, name, placeholder string, parse func(string) (T, error), usage string) {
	f.define(cmd, name, placeholder, parse, usage)
	settings.Bind(cmd, name)
}

func (f *parsed[T]) Set(text string) (err error) {
	f.value, err = f.parse(text)
	f.text, f.given = text, true
	return err
}

func (f *parsed[T]) String() string { return f.text }

func (f *parsed[T]) Type() string { return f.placeholder }

// atLeast returns a parser of whole numbers.
func atLeast(least int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil || int(n) < least {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, math.MaxInt32)
		}
		return int(n), nil
	}
}

func defineConfig(cmd *cobra.Command, f *parsed[transform.Config], usage string) {
	f.define(cmd, "config", "ID", transform.ParseConfig, usage)
}

func defineGPU(cmd *cobra.Command, f *parsed[string]) {
	f.defineSetting(cmd, "gpu", "NAME", func(text string) (string, error) {
		if strings.EqualFold(text, "native") {
			return "", nil
		}
		spec, err := gpu.Lookup(text)
		return spec.Name, err
	}, "an architecture such as sm_86, or one of "+strings.Join(gpu.Names(), ", ")+
		" (default: this machine's, or else one of the kernel's architecture); also as -arch")
}

// withArchAsGPU lets nvcc's -arch stand for --gpu. What follows the program of coarsen run is the program's.
func withArchAsGPU(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil || cmd.DisableFlagParsing || cmd.Flags().Lookup("gpu") == nil {
		return args
	}
	args = slices.Clone(args)
	for i := slices.Index(args, cmd.Name()) + 1; i < len(args) && args[i] != "--"; i++ {
		name, _, joined := strings.Cut(args[i], "=")
		if slices.Contains([]string{"-arch", "--arch", "--gpu-architecture"}, name) {
			args[i], name = "--gpu"+args[i][len(name):], "--gpu"
		}
		if flag := cmd.Flags().Lookup(strings.TrimPrefix(name, "--")); flag != nil && flag.Name != name && flag.NoOptDefVal == "" && !joined {
			i++
		} else if cmd.Name() == "run" && !strings.HasPrefix(name, "-") {
			break
		}
	}
	return args
}

func parseDuration(text string) (time.Duration, error) {
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("%q is not a length of time, such as 30s or 5m", text)
	}
	return limit, nil
}

func defineTimeout(cmd *cobra.Command, f *parsed[time.Duration]) {
	f.defineSetting(cmd, "timeout", "TIME", parseDuration, "the longest that one variant may run (default: 1m on a GPU, 10m on the emulator)")
}

// defineSwitch adds a setting that is on or off. Its flag alone turns it on.
func defineSwitch(cmd *cobra.Command, f *parsed[bool], name, usage string) {
	f.defineSetting(cmd, name, "bool", onoff.Parse, usage)
	cmd.Flags().Lookup(name).NoOptDefVal = "true"
}

func defineIndependentLaunches(cmd *cobra.Command, f *parsed[bool]) {
	defineSwitch(cmd, f, "independent-launches", "the grids that the kernel launches may run in any order, whatever their streams")
}

func defineModel(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "model", "", "a `MODEL` file that coarsen train wrote, or a kind of the embedded one: default, rule, cascade or tree")
	settings.Bind(cmd, "model")
}

func defineJSON(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

// oneFile accepts exactly one argument.
func oneFile(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give one .ptx, .cu, .cl or workload file, not %d arguments", len(args))
	}
	return nil
}

// some accepts one argument or more.
func some(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("give at least one %s", what)
		}
		return nil
	}
}
