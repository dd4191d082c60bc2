package interpose

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/coarsen/coarsen/internal/cache"
	"github.com/coarsen/coarsen/internal/choice/alike"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/internal/runtime/race"
	"github.com/coarsen/coarsen/transform"
)

// What a site leaves in the cache for later runs is in three kinds of entry. A race is written only by the run that
// measures, and the others by whichever helper builds, so that one which lingers undoes nothing of the next run's.

// storeVersion changes with the types in this file.
const storeVersion = 1

// variant is a config as the interposer loads it.
type variant struct {
	// Failure, if not "", says why there is none.
	Failure   string
	Geometry  geometry
	Entry     string
	Code      []byte
	Variables []string
	// Uncheckable is why it cannot be run on copies of its data, or "".
	Uncheckable string
	HasAtomics  bool
}

// roster is the configs that a site may try, in the order of their promise.
type roster struct {
	// Reason says why there are none.
	Reason    string
	Shortlist []transform.Config
	// Neighbours has those of each config that has led.
	Neighbours map[transform.Config][]transform.Config
}

// decision is what runs where nothing is measured.
type decision struct {
	Config transform.Config
	// Reason says why that is the original.
	Reason   string
	Variant  *variant
	Warnings []string
}

// makerOf changes with all that bears on every entry: this binary, with its engine and model; the options; the tools.
func makerOf(options Options) string {
	maker := fmt.Sprintln(transform.EngineVersion, options.ModelName, options.GPU, options.Inexact)
	if options.Model != nil {
		maker += options.Model.Hash()
	}
	ptxas, _ := toolchain.Find(toolchain.Ptxas) // there may be none
	for _, path := range []string{"/proc/self/exe", ptxas} {
		if file, err := os.Stat(path); err == nil {
			maker += fmt.Sprintln(file.Size(), file.ModTime().UnixNano())
		}
	}
	// The interposer knows only the version of CUDA, which many releases of the driver share.
	release, _ := os.ReadFile("/sys/module/nvidia/version")
	return maker + string(release)
}

// shapeID is equal for the launches that one variant serves.
func (s *subject) shapeID() string {
	launch := s.launch()
	if launch.Grid = [3]uint32{}; s.API == cudaAPI {
		launch.SharedBytes = 0
	}
	return fmt.Sprintf("%v %q %q %v %#v %d %d", s.codeKey(), s.entry, s.device, s.Figures, launch, s.Dims, s.AnyBlock)
}

// siteID is equal for the sites of any process that are of the same code, class and GPU.
func (s *subject) siteID() string {
	return fmt.Sprintf("%s %#v", s.shapeID(), alike.ClassOf(s.launch()))
}

func (s *subject) key(kind string, inputs ...string) cache.Key {
	return cache.NewKey(kind, storeVersion, append(inputs, s.server.maker())...)
}

func (s *subject) raceKey() cache.Key   { return s.key("race", s.siteID()) }
func (s *subject) rosterKey() cache.Key { return s.key("roster", s.siteID()) }

func (s *subject) variantKey(config transform.Config) cache.Key {
	return s.key("variant", s.shapeID(), config.ID())
}

// decisionKey has the arguments of up to 4 bytes. With pointers among them, every run would miss the cache.
func (s *subject) decisionKey(fingerprint string) cache.Key {
	var small [][]byte
	for _, argument := range s.arguments {
		if len(argument) <= 4 {
			small = append(small, argument)
		}
	}
	return s.key("decision", s.shapeID(), fmt.Sprint(s.launch(), small), fingerprint)
}

func load[T any](key cache.Key) *T {
	if value, found := cache.GetValue[T](key); found {
		return &value
	}
	return nil
}

func store[T any](s *server, key cache.Key, value *T) { s.noteLoss(cache.PutValue(key, value)) }

func (s *subject) loadRace() *race.Race {
	kept := new(race.Race)
	if entry, found := cache.Get(s.raceKey()); !found || json.Unmarshal(entry, kept) != nil {
		return new(race.Race)
	}
	return kept
}

func (s *subject) storeRace(r *race.Race) {
	entry, err := json.Marshal(r)
	if err == nil {
		err = cache.Put(s.raceKey(), entry)
	}
	s.server.noteLoss(err)
}

// noteLoss takes the outcome of storing an entry.
func (s *server) noteLoss(err error) {
	if err != nil {
		s.forgetful.Store(true)
		s.warn("what is learned is not kept for the next run: " + err.Error())
	}
}
