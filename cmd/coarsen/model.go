package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/model"
)

func modelCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "model [MODEL]",
		Short: "Say what a model was trained on, and print its readable tree",
		Args:  cobra.MaximumNArgs(1),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			m, err := loadModel(cmp.Or(strings.Join(args, ""), string(model.Forest)))
			if err != nil {
				return err
			}
			return show(cmd, modelResult{m.Info(), m.ReadableTree()}, asJSON)
		}),
	}
	defineJSON(cmd, &asJSON)
	return cmd
}

// splitModel reads a --model setting: a kind of the embedded model, a file, or FILE:KIND. What it leaves out is "".
func splitModel(setting string) (path string, kind model.Kind) {
	for _, kind := range model.Kinds() {
		if path, ok := strings.CutSuffix(setting, ":"+string(kind)); ok {
			return path, kind
		} else if strings.EqualFold(setting, string(kind)) {
			return "", kind
		}
	}
	return setting, ""
}

func loadModel(setting string) (*model.Model, error) {
	path, kind := splitModel(setting)
	load := func() (*model.Model, error) { return model.Load(path) }
	if strings.EqualFold(setting, string(kind)) {
		load = model.Default
	}
	m, err := load()
	if err != nil || kind == "" {
		return m, err
	}
	return m.Using(kind)
}

type modelResult struct {
	model.Info
	Tree string `json:"tree"`
}

func (r modelResult) String() string {
	var t table
	t.row("trained on\t%s of %s, on %s", counted(r.Measurements, "measurement", "measurements"), counted(r.Families, "family", "families"), strings.Join(r.GPUs, ", "))
	t.row("data\tSHA-256 %s", r.DataHash)
	t.row("engine\tversion %d", r.Engine)
	t.row("features\t%d", len(r.Features))
	t.row("acts on\t%v", r.Rule)
	if r.Tree == "" {
		return t.String()
	}
	return fmt.Sprintf("%v\nThe tree that --model tree goes by:\n%s", &t, r.Tree)
}
