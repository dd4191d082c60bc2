package choice

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// Reason is something about a variant that moved its predicted speedup. predict.Reason describes its fields.
type Reason struct {
	Text   string
	Effect float64
}

// Reasons says what the model goes by in scoring a candidate, the strongest reason first.
// There are none for the original, which is not scored, nor for a config that a rule ranks or that is illegal.
func (c *Chooser) Reasons(r Request, config transform.Config) []Reason {
	plan, err := c.Plan(r.Launch)
	if err != nil || config == transform.Original {
		return nil
	}
	m, modelErr := c.policy.model()
	extractor, err := features.ForDevice(plan, r.Launch, r.GPU.Device, r.Scalars)
	if err != nil || modelErr != nil {
		return nil
	}
	vector, err := extractor.Vector(config)
	if err != nil {
		return nil
	}
	contributions := m.Explain(vector)
	slices.SortStableFunc(contributions, func(a, b model.Contribution) int {
		return cmp.Compare(math.Abs(b.LogSpeedup), math.Abs(a.LogSpeedup))
	})
	reasons := make([]Reason, len(contributions))
	for i, contribution := range contributions {
		reasons[i] = Reason{contribution.Phrase(), math.Exp(contribution.LogSpeedup)}
	}
	return reasons
}

// loadWarnings says so if code that targets sm_<sm> is too new for the GPU.
func loadWarnings(sm int, on target.Target) []string {
	if on.DeviceArch == 0 || sm <= on.DeviceArch {
		return nil
	}
	return []string{fmt.Sprintf("the PTX targets sm_%d and will not load on an sm_%d GPU: compile it for sm_%[2]d", sm, on.DeviceArch)}
}

// modelWarnings lists what sets a prediction apart from what the model was trained on.
func modelWarnings(on target.Target, trained model.Info) []string {
	var found []string
	if !slices.Contains(trained.GPUs, on.Name) {
		found = append(found, fmt.Sprintf("the model was not trained on the %s, only on %s, so it goes by the GPU's figures and acts only on a predicted speedup over %.2fx; "+
			"docs/model.md says how to train it for this GPU", on.Name, strings.Join(trained.GPUs, ", "), trained.Rule.ForUnseenGPU().MinSpeedup))
	}
	if trained.Engine != transform.EngineVersion {
		found = append(found, fmt.Sprintf("the model was trained with engine version %d and this is version %d: train it again", trained.Engine, transform.EngineVersion))
	}
	return found
}
