package interpose

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/coarsen/coarsen/internal/cache"
	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/choice/launches"
	"github.com/coarsen/coarsen/internal/choice/memo"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/native/cuda"
	"github.com/coarsen/coarsen/internal/native/image"
)

// server serves the processes of one program.
type server struct {
	// ctx ends all jobs.
	ctx      context.Context
	options  Options
	socket   syscall.RawConn
	workshop workshop
	ledger   ledger
	maker    func() string
	// probe asks CUDA, which takes tenths of a second to start.
	probe func() ([]cuda.Device, error)
	// recordLine, if set, gives each site a line of a launch record.
	recordLine func(question) *launches.Seen

	sources  memo.Memo[codeKey, image.Code]
	modules  memo.Memo[codeKey, *ptx.Module]
	choosers memo.Memo[kernelKey, *choice.Chooser]
	variants memo.Memo[cache.Key, *variant]

	// accepting is held while a connection is accepted, and mutex guards the two maps.
	accepting, mutex sync.Mutex
	peers            map[*peer]bool
	warned           map[string]bool

	// asked is set once a launch has been set against the tuned results, and tuned once one has held.
	asked, tuned atomic.Bool
	// forgetful is set once the cache has refused an entry.
	forgetful atomic.Bool
}

func newServer(ctx context.Context, options Options) *server {
	return &server{
		ctx: ctx, options: options, peers: map[*peer]bool{}, warned: map[string]bool{}, ledger: newLedger(),
		maker: sync.OnceValue(func() string { return makerOf(options) }), probe: sync.OnceValues(cuda.ProbeAll),
	}
}

// warn tells each text once.
func (s *server) warn(warnings ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, text := range warnings {
		if !s.warned[text] {
			s.warned[text] = true
			s.options.Warn(text)
		}
	}
}

// serve accepts connections on a socket that does not block, until that is closed.
func (s *server) serve(socket *os.File) error {
	raw, err := socket.SyscallConn()
	if err != nil {
		return err
	}
	s.socket = raw
	go raw.Read(func(uintptr) bool { s.acceptWaiting(); return false }) //nolint:errcheck // it ends when the socket is closed
	return nil
}

// acceptWaiting returns once every process that has connected is a peer.
func (s *server) acceptWaiting() {
	s.accepting.Lock()
	defer s.accepting.Unlock()
	_ = s.socket.Control(func(socket uintptr) { // if it is closed, none is waiting
		for {
			fd, _, err := unix.Accept4(int(socket), unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK)
			if err == nil {
				s.add(os.NewFile(uintptr(fd), "connection"))
			} else if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.ECONNABORTED) {
				return
			}
		}
	})
}

func (s *server) add(connection *os.File) {
	p := &peer{server: s, connection: connection, done: make(chan struct{}), codes: map[uint64]*code{}, sites: map[uint64]*opening{}}
	if !p.isThisUser() {
		_ = connection.Close() // nothing was written
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.peers[p] = true
	go func() {
		defer close(p.done)
		p.listen()
		s.mutex.Lock()
		defer s.mutex.Unlock()
		delete(s.peers, p)
	}()
}

func (s *server) currentPeers() []*peer {
	s.acceptWaiting()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Collect(maps.Keys(s.peers))
}

// conclude is for the program's end. A process that outlives it counts with what it has reported.
func (s *server) conclude() Outcome {
	for _, p := range s.currentPeers() {
		if p.hasEnded() {
			<-p.done
		}
	}
	if len(s.options.Tuned) > 0 && s.asked.Load() && !s.tuned.Load() {
		s.warn("no tuned result matches a launch of this program")
	}
	return s.ledger.outcome()
}

// lingering is the longest that variants are built for the next run once the last process has gone.
const lingering = time.Minute

// linger serves the processes that are left, and then finishes the jobs.
func (s *server) linger() {
	s.workshop.resume()
	for peers := s.currentPeers(); len(peers) > 0 && s.ctx.Err() == nil; peers = s.currentPeers() {
		select {
		case <-peers[0].done:
		case <-s.ctx.Done():
		}
	}
	if !s.forgetful.Load() {
		s.workshop.wait(s.ctx, lingering)
	}
}
