package synth

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

func TestTheSecondSeriesHasWhatTheFirstLacks(t *testing.T) {
	const count, want = 400, "bb47ea2146e3cd5a17c17bc80e486be4f663b41d4f93c463cd066967cbd2a0c3"
	folder, sum, used, fewAndLong, oddBlocks := t.TempDir(), sha256.New(), map[string]int{}, 0, 0
	for index := range uint32(count) {
		k := Second.Generate(1 + index)
		sum.Write([]byte(k.Name + k.Source + k.Workload))
		for _, kind := range kinds {
			used[kind.name] += strings.Count(k.Source, "from: "+kind.name)
		}
		sizes := load(t, folder, k)
		large := sizes[len(sizes)-2]
		if megabytes(large) > 200 {
			t.Errorf("%s has %g MB", k.Name, megabytes(large))
		}
		if large.Launch.Grid.Count() < 700 {
			fewAndLong++
		}
		if large.Launch.Block.Count()%32 != 0 {
			oddBlocks++
		}
	}
	for _, kind := range kinds {
		if used[kind.name] < count*kind.weight/200 {
			t.Errorf("only %d kernels have %s", used[kind.name], kind.name)
		}
	}
	if fewAndLong < count/4 || oddBlocks < count/10 {
		t.Errorf("%d kernels have few blocks at every size, and %d have a part of a warp", fewAndLong, oddBlocks)
	}
	if got := fmt.Sprintf("%x", sum.Sum(nil)); got != want {
		t.Errorf("the kernels hash to %s. Measurements name them by index, so change the hash only on purpose", got)
	}
}
