// Package settings gives the flags that a command line left out their values
// from COARSEN_* variables, or else from coarsen.yaml.
package settings

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/viper"

	"github.com/coarsen/coarsen/internal/cache"
	"github.com/coarsen/coarsen/internal/fault"
)

// File is read from the current folder.
const File = "coarsen.yaml"

const (
	prefix       = "COARSEN"
	maxFileBytes = 64 << 10
	// versionKey may give the version of the file's format.
	versionKey, version = "version", "1"
)

// keys are the settings that the file may have.
var keys = []string{
	"device", "effort", "embed_ptx", "exclude", "gpu", "include", "independent_launches", "inexact", "launches", "log", "model", "timeout", "top", "tuned",
}

// listKeys may have a YAML list, which stands for its items with commas between.
var listKeys = []string{"exclude", "include"}

// annotation marks a flag that is a setting.
const annotation = "setting"

// Bind makes one of a command's flags a setting. Its key has _ where its name has -.
func Bind(cmd *cobra.Command, name string) {
	cmd.Flags().Lookup(name).Annotations = map[string][]string{annotation: {name}}
}

// Apply sets those of the command's flags that are settings, unless the command line did.
func Apply(cmd *cobra.Command) error {
	// The cache's users go on without it after any error, so a slip in its limit would pass unseen.
	if _, err := cache.Limit(); err != nil {
		return err
	}
	v := viper.New()
	if err := readFile(v); err != nil {
		return err
	}
	v.SetEnvPrefix(prefix)
	v.AutomaticEnv()
	for _, key := range keys {
		flag := cmd.Flags().Lookup(strings.ReplaceAll(key, "_", "-"))
		if flag == nil || flag.Annotations[annotation] == nil || flag.Changed || !v.IsSet(key) {
			continue
		}
		if err := flag.Value.Set(v.GetString(key)); err != nil {
			return fault.Inputf("%s: %w", origin(key), err)
		}
	}
	return nil
}

// origin names the place that a setting came from.
func origin(key string) string {
	if variable := prefix + "_" + strings.ToUpper(key); os.Getenv(variable) != "" {
		return variable
	}
	return File + ": " + key
}

func readFile(v *viper.Viper) error {
	info, err := os.Stat(File)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fault.Input(err)
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return fault.Inputf("%s must be a plain file of at most %d KiB", File, maxFileBytes>>10)
	}
	v.SetConfigFile(File)
	if err := v.ReadInConfig(); err != nil {
		return fault.Inputf("%s: %w; write one setting a line, as in gpu: h100, and quote a value that begins with *", File, err)
	}
	for _, path := range slices.Sorted(slices.Values(v.AllKeys())) {
		key, _, _ := strings.Cut(path, ".")
		if _, isList := v.Get(key).([]any); isList && slices.Contains(listKeys, key) {
			if err := v.MergeConfigMap(map[string]any{key: strings.Join(v.GetStringSlice(key), ",")}); err != nil {
				return err
			}
		}
		switch {
		case key == versionKey && v.GetString(key) != version:
			return fault.Inputf("%s has version %v, and this build reads version %s: update coarsen", File, v.Get(key), version)
		case key != versionKey && !slices.Contains(keys, key):
			return fault.Inputf("%s: unknown setting %q; the settings are %s", File, key, strings.Join(keys, ", "))
		case v.IsSet(key) && v.GetString(key) == "":
			return fault.Inputf("%s: %s takes one value, which is not empty", File, key)
		}
	}
	return nil
}
