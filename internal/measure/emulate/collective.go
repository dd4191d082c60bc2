package emulate

import (
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/internal/gpu"
)

// collective is a decoded *.sync warp operation.
type collective struct {
	// name must be equal for lanes at different places to meet.
	name    string
	inputs  [4]source
	members source
	// result and flag are the registers written.
	result, flag int
	compute      exchange
	// product is set for an mma, which uses no other field but members.
	product *product
}

// meeting is the inputs of the lanes that take part in a warp operation.
type meeting struct {
	lanes   uint32
	a, b, c row
	poison  uint64
}

// exchange computes one lane's outcome of a meeting.
type exchange func(m *meeting, lane int) (result uint64, flag bool)

func (d *decoder) warpOperation() action {
	if d.in.Op == ptx.Activemask {
		d.takeType()
		result := d.result(d.operand())
		return func(w *warp, mask uint32) { w.frame.registers[result].fill(mask, uint64(mask)) }
	}
	if !d.flag(mod.Sync) {
		return nil
	}
	c := &collective{name: d.in.Mnemonic()}
	if d.flag(mod.Warp) {
		c.result, c.flag, c.inputs = d.temporary(), d.temporary(), d.inputs()
		c.compute = func(*meeting, int) (uint64, bool) { return 0, false }
	} else {
		c.result, c.flag = d.resultPair()
		c.compute, c.inputs = d.exchange()
	}
	if c.compute == nil {
		return nil
	}
	c.members = d.input(ptx.B32)
	return d.waitIn(c)
}

// waitIn makes the current instruction one that holds its lanes until all of c's members have come.
func (d *decoder) waitIn(c *collective) action {
	d.step.collective, d.step.ends = c, true
	return func(w *warp, mask uint32) {
		members := c.members.in(w.frame)
		for rest := mask; rest != 0; rest &= rest - 1 {
			if lane := lowest(rest); members[lane]>>lane&1 == 0 {
				w.fail(lane, Undefined, "lane %d is not in its own member mask %#08x", lane, uint32(members[lane]))
				return
			}
		}
		w.split(w.path, mask).waitsIn = w.step
		w.completeCollectives()
	}
}

// completeCollectives runs each warp operation whose live members have all come
// to it with the same mask, and releases them.
func (w *warp) completeCollectives() {
	var (
		at      [gpu.WarpSize]*path
		members row
		waiting uint32
		done    uint32
	)
	for _, p := range w.paths {
		if p.waitsIn == nil || p.waitsIn.collective == nil {
			continue
		}
		waiting |= p.mask
		masks := p.waitsIn.collective.members.in(p.frame)
		for rest := p.mask; rest != 0; rest &= rest - 1 {
			at[lowest(rest)], members[lowest(rest)] = p, masks[lowest(rest)]
		}
	}
	partition(waiting, &members, uint64(w.live), func(expected uint64, lanes uint32) {
		if uint32(expected) == lanes && w.meet(lanes, &at) {
			done |= lanes
		}
	})
	for _, p := range w.paths {
		if p.mask&done != 0 {
			w.split(p, p.mask&done).waitsIn = nil
		}
	}
}

// meet runs the operation that the lanes wait in, unless they differ in it.
func (w *warp) meet(lanes uint32, at *[gpu.WarpSize]*path) bool {
	m := &w.machine.meeting
	m.lanes, m.poison = lanes, w.machine.poison
	first := at[lowest(lanes)].waitsIn.collective
	if first.product != nil {
		return w.multiply(lanes, at)
	}
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest)
		c, f := at[lane].waitsIn.collective, at[lane].frame
		if c != first && c.name != first.name {
			return false
		}
		m.a[lane], m.b[lane], m.c[lane] = c.inputs[0].in(f)[lane], c.inputs[1].in(f)[lane], c.inputs[2].in(f)[lane]
	}
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest)
		c, f := at[lane].waitsIn.collective, at[lane].frame
		result, flag := c.compute(m, lane)
		f.registers[c.result][lane], f.registers[c.flag][lane] = result, bit(flag)
	}
	return true
}
