package interpose

import (
	"bufio"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/coarsen/coarsen/internal/native/image"
)

// exiting is the longest that a process is taken to need for its exit. The driver takes up to three times as long to
// release a process while variants are being built, so no job starts meanwhile.
const exiting = 500 * time.Millisecond

// peer is one process of the program.
type peer struct {
	server     *server
	connection *os.File
	// done is closed once all that the process said is in the ledger.
	done chan struct{}

	// Only the goroutine that reads uses these.
	codes map[uint64]*code
	sites map[uint64]*opening
	// closing counts the sites that have been closed, and may still be opening.
	closing sync.WaitGroup
}

// opening is a site, whose channel is closed once it has sent its first order.
type opening struct {
	*site
	opened chan struct{}
}

// send may be called from any goroutine. If it fails, so does the next read.
func (p *peer) send(message []byte) { _, _ = p.connection.Write(message) }

// listen never waits for anything but the process, which would otherwise have to wait in turn.
func (p *peer) listen() {
	for r := bufio.NewReader(p.connection); ; {
		kind, message, err := readMessage(r)
		if err != nil {
			break
		}
		if p.take(kind, message); message.err != nil {
			break
		}
	}
	_ = p.connection.Close() // nothing more is to be said
	for id := range p.sites {
		p.close(id)
	}
	p.closing.Wait()
}

func (p *peer) take(kind messageKind, message *payload) {
	switch kind {
	case codeMessage:
		id := next[uint64](message)
		p.codes[id] = newCode(message.rest)
	case codeUnloadedMessage:
		delete(p.codes, next[uint64](message))
	case originMessage:
		if err := image.Remember(message.rest); err != nil {
			p.server.warn("the PTX of code that the program compiles is not kept: " + err.Error())
		}
	case siteMessage:
		if q := readQuestion(message); message.err == nil && p.codes[q.Code] != nil {
			p.open(q)
		}
	case reportMessage:
		if r := readReport(message); message.err == nil && p.sites[r.Site] != nil {
			if p.sites[r.Site].takeReport(r); r.Closed != 0 {
				p.close(r.Site)
			}
		}
	case checkedMessage:
		if c := next[checked](message); p.sites[c.Site] != nil {
			p.sites[c.Site].takeCheck(c, message.text())
		}
	case exitingMessage:
		p.server.workshop.pause(exiting)
	case passedMessage:
		launches, entry := next[uint64](message), message.text()
		p.server.ledger.pass(entry, launches, message.text())
	}
}

func (p *peer) open(q question) {
	s := &opening{newSite(&subject{q, p.codes[q.Code], p.server}, p), make(chan struct{})}
	p.sites[q.Site] = s
	p.server.ledger.watch(s.site)
	go func() {
		defer close(s.opened)
		s.open()
	}()
}

func (p *peer) close(id uint64) {
	s := p.sites[id]
	delete(p.sites, id)
	p.closing.Go(func() {
		<-s.opened
		s.close()
		p.server.ledger.settle(s.site)
	})
}

// control calls do with the connection's descriptor, and reports whether that was possible.
func (p *peer) control(do func(fd int)) bool {
	raw, err := p.connection.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) { do(int(fd)) }) == nil
}

// isThisUser stands in for the permissions that an abstract name lacks.
func (p *peer) isThisUser() (same bool) {
	return p.control(func(fd int) {
		other, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
		same = err == nil && int(other.Uid) == os.Geteuid()
	}) && same
}

// hasEnded reports whether the process has gone, though not all that it said may have been read.
func (p *peer) hasEnded() (ended bool) {
	return !p.control(func(fd int) {
		asked := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}
		_, _ = unix.Poll(asked, 0) // a failure sets no event
		ended = asked[0].Revents != 0
	}) || ended
}
