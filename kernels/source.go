package kernels

import (
	"context"
	"fmt"
	"sync"

	"github.com/coarsen/coarsen/internal/fault"
)

// place is a line of a workload file, or a JSON path in a T1 file.
type place struct {
	file string
	line int
	path string
}

func (p place) String() string {
	if p.path != "" {
		return p.file + ": " + p.path
	}
	return fmt.Sprintf("%s:%d", p.file, p.line)
}

func (p place) errorf(format string, args ...any) error {
	return fault.Inputf("%v: %w", p, fmt.Errorf(format, args...))
}

// source is the kernel that the sizes of one workload file share.
type source struct {
	path                  string
	load                  func(ctx context.Context, arch int) (*Kernel, error)
	launchAt, argumentsAt place

	mutex  sync.Mutex
	loaded map[int]*Kernel
}

// kernel loads the kernel, once for each architecture.
func (s *source) kernel(ctx context.Context, arch int) (*Kernel, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if k, ok := s.loaded[arch]; ok {
		return k, nil
	}
	k, err := s.load(ctx, arch)
	if err != nil {
		return nil, err
	}
	s.loaded[arch] = k
	return k, nil
}
