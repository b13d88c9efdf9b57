package check

import (
	"regexp"

	"github.com/queueconform/queueconform/trace"
)

// Violation describes how one trace broke one rule.
type Violation struct {
	ID string
	// Trace ends with the step that broke the rule, which may be a step of the drain. The later steps are kept only if the
	// violation does not reproduce without them, because they bring in a second profile, a namespace or a node.
	Trace trace.Trace
	// About names the pod, gauge or call that Want and Got describe.
	About, Want, Got string
	// Plugin is the plugin that a whole system's rule blames, or "".
	Plugin string
	// Pods names the pods that the violation is about. It is empty for a wrong gauge.
	Pods []string
	// Step is the number of steps taken up to the violation. The whole drain counts as one step.
	Step int
	// InDrain is true if the violation happened during or after the drain, and Trace leaves the drain out.
	InDrain bool
	// AtEnd is true if a rule of a whole system was broken in its check at the end of the trace.
	AtEnd bool
	// OnBase says whether the base has the same violation, in a run with --base.
	OnBase OnBase
	// Where is the innermost function of the target in which it crashed, hung or leaked a goroutine, such as "Queue.Add".
	Where string
	// Line is the file and line of a panic in that function. Unlike Where, it can be compared only within one build.
	Line string
	// Details is a diff, a stack, or what the target logged.
	Details string
	// Evidence maps file names to the contents of files that show the bug without the suite.
	Evidence map[string]string
	// OnlyReading is true if only a gauge or a record is wrong, in which case the trace goes on.
	OnlyReading bool
	// GaugeRule is set only for race/outcome:gauges. It names the rule that checks the wrong value, such as "gauge/pending".
	GaugeRule string
	// Facts describe the trace. A crash has no facts, because Where identifies it.
	Facts Facts
}

// Nowhere is the Where of a crash whose stack shows no function of the target, as after os.Exit.
const Nowhere = "unknown"

// Message says what is wrong, in one line.
func (v Violation) Message() string { return v.About + ": want " + v.Want + ", got " + v.Got }

// Digest is the part of a violation that can be compared between two builds. Equal digests mean that both failed in the same way.
type Digest struct {
	ID, Where, Message string
	Step               int
}

var address = regexp.MustCompile(`0x[0-9a-f]+`)

// Digest returns the violation's digest. A crash's digest has no step, because a process that dies cannot report the step.
func (v Violation) Digest() Digest {
	if v.Where != "" {
		return Digest{ID: v.ID, Where: v.Where, Message: address.ReplaceAllString(v.Message(), "0x")}
	}
	if v.Got == "0" && RuleName(v.ID) == callCounterRule.Name {
		// Want is the number of plugin calls, which varies with map iteration order. Leave it out, so that two runs in which the
		// metric counted none of the calls have equal digests.
		v.Want = ""
	}
	return Digest{ID: v.ID, Message: v.Message(), Step: v.Step}
}

// EqualButForMessage reports whether two digests are equal apart from their messages.
func (d Digest) EqualButForMessage(other Digest) bool {
	d.Message = other.Message
	return d == other
}

// OnBase says whether the base also has a violation that the target has.
type OnBase uint8

const (
	// NotShared means that the base does not fail in the same way, or that the run has no base.
	NotShared OnBase = iota
	// Shared means that the base fails in the same way.
	Shared
	// Undecided means that the base cannot run the trace, or stops before the step at which the target fails.
	Undecided
)
