package target

import (
	"iter"

	"github.com/queueconform/queueconform/trace"
)

// System is a whole scheduler, such as kube-scheduler with its real plugins. No model says what it should do.
// The target's [Step] values change its API objects, and its [Rule] values check the result.
type System interface {
	Stepper
	// Settle lets the system run until it has nothing left to do. It is called after every step, before the rules.
	// It returns where each pod then is, by name, as in "on n1". A report shows those places step by step.
	Settle() (places map[string]string)
	// Close ends all of the system's goroutines. It is called once.
	Close()
}

// SystemSpec describes a [System] under test.
type SystemSpec struct {
	// New starts a system with no objects. It is called once for each trace.
	// Of the configuration, only Settings, Features, Scheduler, Yield and Log are set.
	New func(Config) (System, error)
	// Rules are checked in order. [Rules] builds the list.
	Rules []Rule[System]
	// Corpus, if set, holds the traces to replay before the random traces, by name.
	Corpus iter.Seq2[string, trace.Trace]
}

// Rule is one thing that a system must do, and the check that it does it.
// A check runs in virtual time. It may call the system, and may let time pass.
type Rule[S System] struct {
	RuleInfo
	// AfterStep, if set, checks the system once it has settled after each step.
	AfterStep func(S) Result
	// AtEnd, if set, checks the system after the last step, unless a violation has ended the trace.
	AtEnd func(S) Result
}

// RuleInfo is what reports say of a [Rule].
type RuleInfo struct {
	// Name has the form "family/rule". It starts the id of each of the rule's findings.
	Name string `json:"rule"`
	// Sentence says what must hold.
	Sentence string `json:"sentence"`
	// TooFew, if set, makes a run inconclusive if the rule had fewer than one check in ten traces. It tells the user what to do.
	TooFew string `json:"tooFew,omitempty"`
}

// Rules converts the rules about one type of system for [SystemSpec], whose New must return that type.
func Rules[S System](rules ...Rule[S]) (converted []Rule[System]) {
	convert := func(check func(S) Result) func(System) Result {
		if check == nil {
			return nil
		}
		return func(system System) Result { return check(system.(S)) }
	}
	for _, rule := range rules {
		converted = append(converted, Rule[System]{rule.RuleInfo, convert(rule.AfterStep), convert(rule.AtEnd)})
	}
	return converted
}

// Result is what one check of a [Rule] saw.
type Result struct {
	// Checks counts the things that the rule examined. A rule with no checks in a whole run is reported as not checked.
	Checks int
	// Notes name what has happened since the last check, such as "refused by NodePorts". A report counts each note.
	Notes []string
	// Inconclusive says why the rule could not be checked, if it could not. The run then does not pass.
	Inconclusive string
	// Violation is nil if the rule holds. Otherwise it ends the trace.
	Violation *Violation
}

// Violation says how a system broke a [Rule].
type Violation struct {
	// Symptom holds the words that follow the rule's name in the finding's id. They must be
	// the same for every trace that shows one bug, so they hold no name of a pod and no number.
	Symptom []string
	// Plugin is the plugin to blame, or "".
	Plugin string
	// About names the pod or other thing that is wrong. A report says "ABOUT: want WANT, got GOT", and then the Details.
	About, Want, Got, Details string
	// Evidence, if set, returns files that show the bug without the suite, by their names.
	Evidence func() map[string]string
}
