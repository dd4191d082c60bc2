package standin

import (
	"fmt"
	"strings"

	"github.com/coarsen/coarsen/internal/text/onoff"
	"github.com/coarsen/coarsen/model"
)

// Log is how much a build says.
type Log int

// The amounts.
const (
	LogNothing Log = iota
	// LogSummary is a line for each file, and one for each link.
	LogSummary
	LogAll
)

// ParseLog reads a switch, or the word summary.
func ParseLog(text string) (Log, error) {
	if strings.EqualFold(strings.TrimSpace(text), "summary") {
		return LogSummary, nil
	}
	on, err := onoff.Parse(text)
	switch {
	case err != nil:
		return LogNothing, fmt.Errorf("%w, nor is it summary", err)
	case on:
		return LogAll, nil
	}
	return LogNothing, nil
}

// fate is what became of a kernel.
type fate int

const (
	varied fate = iota
	unpromising
	barred
	overLimit
	unasked
	fates
)

func (k *kernel) fate() fate {
	switch verdict := k.verdict().Verdict; {
	case len(k.Variants) > 0:
		return varied
	case !k.considered || k.guessedFor == nil && len(k.shapes) == 0:
		return unasked
	case verdict == model.TooMuchWork:
		return overLimit
	case verdict == model.NoCandidates, verdict == model.WaitsForOtherBlocks, verdict == model.SharedLeftOut, verdict == model.MayRelyOnLockstep,
		verdict == model.MayRoundDifferently, k.failure != nil:
		return barred
	}
	return unpromising
}

// tally counts the kernels of each fate. A file leaves its own in a mark, so a link can add up those of objects from any cache.
type tally [fates]int

// tally is empty for code that no GPU in question runs.
func (u *unit) tally() (t tally) {
	for _, k := range u.kernels {
		if !k.forOtherGPU {
			t[k.fate()]++
		}
	}
	return t
}

func (t tally) kernels() (count int) {
	for _, n := range t {
		count += n
	}
	return count
}

func (t tally) String() string {
	text := fmt.Sprintf("variants for %d of %d kernels", t[varied], t.kernels())
	for f, words := range [fates]string{
		unpromising: "with no gain in sight", barred: "that cannot be changed safely", overLimit: "over the limit of COARSEN_EFFORT", unasked: "not asked for",
	} {
		if words != "" && t[f] > 0 {
			text += fmt.Sprintf("; %d %s", t[f], words)
		}
	}
	return text
}

const tallyPrefix = "coarsen counted "

// tallyMark names the file's code, so that it counts once however many libraries hold it.
func (u *unit) tallyMark() string {
	return fmt.Sprint(tallyPrefix, digest(u.module.Source()), " ", [fates]int(u.tally()))
}

// sumOf adds up the tallies among some marks.
func sumOf(marks map[string]bool) (sum tally) {
	for mark := range marks {
		var t tally
		var name string
		if _, err := fmt.Sscanf(mark, tallyPrefix+"%s [%d %d %d %d %d]", &name, &t[0], &t[1], &t[2], &t[3], &t[4]); err != nil {
			continue
		}
		for f := range t {
			sum[f] += t[f]
		}
	}
	return sum
}
