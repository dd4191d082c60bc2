package train

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/fault"
)

// Prediction is the config that somebody's model chose for a task.
type Prediction struct {
	Workload, GPU, Config string
	// Place says where it was read, for messages.
	Place string
}

// Score compares predictions with the methods that need no training. They must cover every scored task of each GPU that
// they name, and may name other tasks too. The caller answers for having held out each task's fold.
func (b *Benchmark) Score(predictions []Prediction) (*Evaluation, error) {
	if len(written(b.problems)) == 0 {
		return nil, errNothingScored
	}
	byID := map[string][]*Task{}
	for i := range b.Tasks {
		id := strings.ToLower(b.Tasks[i].ID)
		byID[id] = append(byID[id], &b.Tasks[i])
	}
	picks, gpus := map[*problem]result{}, map[string]bool{}
	for _, p := range predictions {
		t, err := p.taskAmong(byID[strings.ToLower(p.Workload)])
		if err != nil {
			return nil, err
		}
		if gpus[t.GPU] = true; !t.Scored {
			continue
		}
		place := slices.IndexFunc(t.Choices, func(c Choice) bool { return strings.EqualFold(c.Config, p.Config) })
		if place < 0 {
			return nil, fault.Inputf("%s: the config %q was not measured for %s on the %s: choose among those of the table outcomes", p.Place, p.Config, t.ID, t.GPU)
		}
		if earlier, twice := picks[t.problem]; twice && earlier.place() != place {
			return nil, fault.Inputf("%s: %s on the %s has both %s and %s: give one config for each", p.Place, t.ID, t.GPU, earlier.config(), p.Config)
		}
		picks[t.problem] = t.pickAt(place)
	}
	var missing []string
	for _, t := range b.Tasks {
		if _, picked := picks[t.problem]; t.Scored && !picked && (gpus[t.GPU] || len(picks) == 0) {
			missing = append(missing, fmt.Sprintf("%s on the %s", t.ID, t.GPU))
		}
	}
	if len(missing) > 0 {
		return nil, fault.Inputf("the predictions leave out %d of the scored workloads, such as %s: give each a config, if only \"original\"", len(missing), missing[0])
	}
	return b.compare(slices.DeleteFunc(written(b.problems), func(p *problem) bool { return !gpus[p.gpu] }), picks), nil
}

// taskAmong returns the one of a workload's tasks that is meant. Letter case counts only where it tells two apart.
func (p Prediction) taskAmong(tasks []*Task) (*Task, error) {
	var found *Task
	var gpus []string
	for _, t := range tasks {
		if gpus = append(gpus, t.GPU); strings.EqualFold(t.GPU, p.GPU) && (found == nil || t.ID == p.Workload) {
			found = t
		}
	}
	switch {
	case len(tasks) == 0:
		return nil, fault.Inputf("%s: the dataset has no timed workload %q: name it as the table outcomes does, as NAME/SIZE", p.Place, p.Workload)
	case found == nil:
		return nil, fault.Inputf("%s: %s was not timed on %q, but on %s", p.Place, p.Workload, p.GPU, strings.Join(gpus, ", "))
	}
	return found, nil
}
