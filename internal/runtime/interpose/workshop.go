package interpose

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"time"
)

// workshop runs the slow jobs of all sites, the most urgent first, on half of the cores.
type workshop struct {
	mutex   sync.Mutex
	waiting []job
	workers int
	// idle is nil while there is nothing to do, and is closed when that comes about.
	idle chan struct{}
	// paused, unless nil, ends a pause.
	paused *time.Timer
}

type job struct {
	// urgency is the GPU time that the job is for.
	urgency time.Duration
	run     func()
}

func (w *workshop) add(j job) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.waiting = append(w.waiting, j)
	if w.idle == nil {
		w.idle = make(chan struct{})
	}
	w.hire()
}

// hire is called with the mutex held.
func (w *workshop) hire() {
	for range min(len(w.waiting), max(runtime.GOMAXPROCS(0)/2, 1)-w.workers) {
		w.workers++
		go func() {
			for run := w.take(); run != nil; run = w.take() {
				run()
			}
		}()
	}
}

// pause starts no job for some time, or until resume is called. A pause that is under way is not made longer.
func (w *workshop) pause(most time.Duration) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.paused == nil {
		w.paused = time.AfterFunc(most, w.resume)
	}
}

func (w *workshop) resume() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.paused != nil {
		w.paused.Stop()
		w.paused = nil
	}
	w.hire()
}

// take returns nil to a worker that is to end.
func (w *workshop) take() (run func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.waiting) == 0 || w.paused != nil {
		if w.workers--; w.workers == 0 && len(w.waiting) == 0 {
			close(w.idle)
			w.idle = nil
		}
		return nil
	}
	most := slices.MaxFunc(w.waiting, func(a, b job) int { return cmp.Compare(a.urgency, b.urgency) }).urgency
	at := slices.IndexFunc(w.waiting, func(j job) bool { return j.urgency == most })
	run = w.waiting[at].run
	w.waiting = slices.Delete(w.waiting, at, at+1)
	return run
}

// wait returns once there is nothing to do, or the context is done, or after some time.
func (w *workshop) wait(ctx context.Context, most time.Duration) {
	w.mutex.Lock()
	idle := w.idle
	w.mutex.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-ctx.Done():
		case <-time.After(most):
		}
	}
}
