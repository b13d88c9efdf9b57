package session

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
)

const (
	// maxFindingsPerID limits the findings with one id, since many different traces can show the same bug.
	maxFindingsPerID = 20
	// The shrinker can get stuck on one trace and succeed on another. So a finding that has more than shortEnough steps, or that
	// rarely fails, is shrunk again when another trace shows it, up to maxShrinks times in all.
	maxShrinks  = 6
	shortEnough = 6
	// setupSteps is added to shortEnough for custom steps, which must create objects, and for races, which need a batch.
	setupSteps = 2
)

// findingSet holds the findings of one category.
type findingSet struct {
	category
	findings []*finding
	// violations counts the violations recorded in this category, and shrinks counts the shrinks after the first.
	violations, shrinks int
	// shrinking is true while a violation is being shrunk. waiting holds the violations that arrive in the meantime.
	shrinking bool
	waiting   []check.Violation
}

// finding stands for all the violations that match the pattern of one shrunk trace.
type finding struct {
	*example
	// serial identifies the finding while its example is replaced by shorter examples.
	serial      int
	shrinksLeft int
}

// example is one failing trace, described for the report.
type example struct {
	report.Finding
	category category
	pattern  check.Pattern
	// rare is true if the trace fails too seldom for a reliable replay. unconfirmed is true if it never failed a second time.
	rare, unconfirmed bool
}

func (ex *example) betterThan(other *example) bool {
	switch {
	case ex.unconfirmed != other.unconfirmed && !other.rare:
		return false
	case ex.rare != other.rare:
		return other.rare
	default:
		// If two reliable traces are equally long, keep the first: its shrink was the least constrained.
		return ex.Steps < other.Steps || ex.Steps == other.Steps && other.rare || other.unconfirmed && !ex.unconfirmed
	}
}

func (f *finding) doneShrinking() bool { return f.shrinksLeft == 0 || f.short() && !f.rare }

func (ex *example) short() bool {
	needsSetup := strings.Contains(ex.Trace, "\ndo ") || ex.Interleaving() != ""
	return ex.Steps <= shortEnough || needsSetup && ex.Steps <= shortEnough+setupSteps
}

// offer replaces the finding's example if the given example is better.
func (f *finding) offer(ex *example) {
	if !f.rare && !ex.rare && ex.Steps == f.Steps {
		f.shrinksLeft = 0 // Two shrinks ended at the same length, so a third is unlikely to do better.
	}
	if ex.betterThan(f.example) {
		f.example = ex
	}
}

// splitsByPattern reports whether the set keeps one finding for each pattern of facts. New violations that the catalogue does not
// explain may come from different bugs, and a user needs a trace of each to accept them. Other sets keep one finding.
func (set *findingSet) splitsByPattern() bool { return set.status == report.New && set.bug == nil }

// match returns the finding that a violation belongs to, or nil.
func (set *findingSet) match(v *check.Violation) *finding {
	for _, f := range set.findings {
		if !set.splitsByPattern() || f.pattern.Fits(v) {
			return f
		}
	}
	return nil
}

// ignorable returns patterns for the violations whose findings need no more shrinking.
func (set *findingSet) ignorable() (filter check.Filter) {
	for _, f := range set.findings {
		switch {
		case !f.doneShrinking() || f.unconfirmed || set.status == report.Undecided:
		case set.splitsByPattern() || set.known != nil:
			filter = append(filter, f.pattern)
		case set.bug == nil:
			return check.Filter{{IDs: []string{set.id}, Where: set.where}}
		default:
			for _, p := range set.bug.Patterns {
				if p.Covers(set.id) {
					p.IDs = []string{set.id}
					filter = append(filter, p)
				}
			}
			return filter
		}
	}
	return filter
}

// forReport converts the set's findings for the report.
func (set *findingSet) forReport() (findings []report.Finding) {
	for _, found := range set.findings {
		f := found.Finding
		f.Serial, f.Status, f.KnownBy = found.serial, set.status, set.knownBy
		if set.bug != nil {
			f.Bug, f.Severity, f.Upstream = set.bug.Name, set.bug.Severity, &set.bug.Upstream
		}
		switch {
		case set.known != nil:
			f.Key = set.known.key()
		case set.splitsByPattern():
			f.Key = strings.Join(slices.Concat([]string{found.pattern.Line}, found.pattern.Needs), " ")
		}
		if set.status == report.Undecided {
			f.Note = "the base cannot run this trace to its last step, so it is unknown whether this finding is new"
		} else if found.unconfirmed && set.status == report.New && (set.violations == 1 || hangs(set.id)) {
			f.Status, f.Note = report.Undecided, "this trace failed only once, so the cause may be outside it, such as global state left by an earlier trace"
		}
		findings = append(findings, f)
	}
	return findings
}
