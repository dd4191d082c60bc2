package interpose

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPausedWorkshopStartsNoJob(t *testing.T) {
	for name, end := range map[string]func(*workshop){"resumed": (*workshop).resume, "run out": func(*workshop) { time.Sleep(time.Second) }} {
		synctest.Test(t, func(t *testing.T) {
			var w workshop
			var done atomic.Int32
			w.pause(time.Second)
			w.add(job{run: func() { done.Add(1) }})
			if w.wait(t.Context(), time.Second/2); done.Load() != 0 {
				t.Errorf("%s: the job ran in the pause", name)
			}
			end(&w)
			if w.wait(t.Context(), time.Second/4); done.Load() != 1 {
				t.Errorf("%s: the job ran %d times", name, done.Load())
			}
		})
	}
}
