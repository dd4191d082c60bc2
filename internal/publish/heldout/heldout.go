// Package heldout keeps what "coarsen evaluate" says of the published dataset, as that takes LightGBM and minutes.
package heldout

import (
	_ "embed"
	"encoding/json"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/model/train"
)

//go:embed evaluation.json
var stored []byte

// Of returns the evaluation if d has just the records that the default model was trained on, and otherwise nil.
func Of(d *datasets.Dataset) (*train.Evaluation, error) {
	m, err := model.Default()
	if err != nil || m.Info().DataHash != d.Hash() {
		return nil, err
	}
	var e train.Evaluation
	return &e, json.Unmarshal(stored, &e)
}
