package session

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
)

const (
	// mostWays bounds the traces that are kept for one id, since one bug can be reached in many ways.
	mostWays = 20
	// The shrinker can get stuck on a long or rarely failing trace where it would
	// not on another, so such a finding is shrunk again when it is next seen.
	mostShrinks = 6
	shortEnough = 6
	// staging is how many more steps a finding may take for the objects that plugins read, or for the calls that race.
	staging = 2
)

// family is the failures of one class.
type family struct {
	class
	ways []*way
	// failures counts the failures that have been recorded, and shrinks the shrinks after the first.
	failures, shrinks int
	// busy says that a shrink is running, and waiting holds failures that came meanwhile.
	busy    bool
	waiting []check.Violation
}

// way is one finding: the failures that fit one short trace.
type way struct {
	*best
	// key stays the same while the trace gets shorter.
	key         int
	shrinksLeft int
}

// best is a finding with its trace.
type best struct {
	report.Finding
	class   class
	pattern check.Pattern
	// rare says that the trace fails too seldom to be replayed with confidence, and unconfirmed that it never failed again.
	rare, unconfirmed bool
}

func (b *best) betterThan(other *best) bool {
	switch {
	case b.unconfirmed != other.unconfirmed && !other.rare:
		return false
	case b.rare != other.rare:
		return other.rare
	default:
		// Of two that fail reliably the first stays, as the one that the shrinker had most freedom with.
		return b.Steps < other.Steps || b.Steps == other.Steps && other.rare || other.unconfirmed && !b.unconfirmed
	}
}

func (w *way) settled() bool { return w.shrinksLeft == 0 || w.short() && !w.rare }

func (b *best) short() bool {
	staged := b.Plugin != "" || b.Interleaving() != ""
	return b.Steps <= shortEnough || staged && b.Steps <= shortEnough+staging
}

// offer keeps a trace, if it is the best.
func (w *way) offer(b *best) {
	if !w.rare && !b.rare && b.Steps == w.Steps {
		w.shrinksLeft = 0 // Two shrinks that end alike are seldom both stuck.
	}
	if b.betterThan(w.best) {
		w.best = b
	}
}

// split reports whether the family keeps a trace for each way. Those ways may be different
// bugs, and a user who accepts the findings needs them all. Any other family needs one example.
func (fam *family) split() bool { return fam.status == report.New && fam.bug == nil }

// fit returns the way that a failure belongs to, or nil.
func (fam *family) fit(v *check.Violation) *way {
	for _, w := range fam.ways {
		if !fam.split() || w.pattern.Fits(v) {
			return w
		}
	}
	return nil
}

// settled returns the patterns of the failures that can teach nothing more.
func (fam *family) settled() (filter check.Filter) {
	for _, w := range fam.ways {
		switch {
		case !w.settled() || w.unconfirmed || fam.status == report.Undecided:
		case fam.split() || fam.entry != nil:
			filter = append(filter, w.pattern)
		case fam.bug == nil:
			return check.Filter{{IDs: []string{fam.id}, Where: fam.where}}
		default:
			for _, p := range fam.bug.Patterns {
				if p.Covers(fam.id) {
					p.IDs = []string{fam.id}
					filter = append(filter, p)
				}
			}
			return filter
		}
	}
	return filter
}

// findings returns a finding for each way.
func (fam *family) findings() (findings []report.Finding) {
	for _, w := range fam.ways {
		f := w.Finding
		f.Serial, f.Status, f.KnownBy = w.key, fam.status, fam.knownBy
		if fam.bug != nil {
			f.Bug, f.Severity, f.Upstream = fam.bug.Name, fam.bug.Severity, &fam.bug.Upstream
		}
		switch {
		case fam.entry != nil:
			f.Key = fam.entry.way()
		case fam.split():
			f.Key = strings.Join(slices.Concat([]string{w.pattern.Line}, w.pattern.Needs), " ")
		}
		if fam.status == report.Undecided {
			f.Note = "the base cannot run this trace, or fails before its last step, so the failure may or may not be new"
		} else if w.unconfirmed && fam.status == report.New && (fam.failures == 1 || hangs(fam.id)) {
			f.Status, f.Note = report.Undecided, "this failed once and never again, so the cause may lie outside the trace, such as in state that outlives a queue"
		}
		findings = append(findings, f)
	}
	return findings
}
