package heldout

import (
	"testing"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/datasets/published"
	"github.com/coarsen/coarsen/model"
)

func TestTheEvaluationIsOfTheDefaultModelsData(t *testing.T) {
	d, err := published.Open()
	if err != nil {
		t.Fatal(err)
	}
	e, err := Of(d)
	if err != nil || e == nil {
		t.Fatalf("no evaluation: %v", err)
	}
	if m, _ := model.Default(); e.Measurements != m.Info().Measurements || e.Families != m.Info().Families {
		t.Errorf("it is of other data, %+v: write it again as docs/dataset.md says", e.Data)
	}
	if e, err := Of(&datasets.Dataset{}); e != nil || err != nil {
		t.Errorf("another dataset has the evaluation %v, %v", e, err)
	}
}
