package target

import (
	"iter"

	"github.com/queueconform/queueconform/trace"
)

// System is the adapter of a whole system, such as kube-scheduler with its real plugins. No model says what a system should do.
// Instead, the custom steps in [Target.Steps] change its API objects, and the rules in [SystemSpec.Rules] check the result.
type System interface {
	Stepper
	// Settle lets the system run until it has nothing left to do. It is called after every step, before the rules are checked.
	// It returns the state of each pod. A report shows these states for each step, and a trace's expect lines are compared with them.
	Settle() []PodState
	// Close must end all of the system's goroutines. It is called once.
	Close()
}

// PodState says where a pod of a [System] is.
type PodState struct {
	Name  string
	Place trace.Place
	// Node is the node of a bound or assumed pod. For any other pod it is status.nominatedNodeName.
	Node string
	// Remark, if set, is shown after the place, as in "rejected by NodePorts".
	Remark string
}

// Minimum names a situation that the traces must reach often, or a pass would mean little. Every report gives its count.
type Minimum struct {
	// Note is the text that a rule puts in [Result.Notes] each time that the situation arises, such as "Quota rejected a pod".
	Note string
	// Advice tells the user what to do if the run is inconclusive, because the note was made less than once in 200 steps.
	Advice string
	// Once says that one such situation in a whole run is enough.
	Once bool
}

// SystemSpec describes a [System] under test.
type SystemSpec struct {
	// New starts a system. It is called once for each trace.
	// Only Settings, Features, Scheduler, Yield and Log are set in the Config. Call Yield during a long step, so that it is not taken for a hang.
	New func(Config) (System, error)
	// Rules are checked in order. Build the list with the function [Rules].
	Rules []Rule[System]
	// Minimums lists the situations that a run must reach in order to pass.
	Minimums []Minimum
	// Corpus, if set, yields the name and the content of each trace to replay before the random traces.
	Corpus iter.Seq2[string, trace.Trace]
	// WithObjects, if set, lets the target take conform's --objects flag. It is given the text of that file, and returns the target
	// whose traces start from those objects.
	WithObjects func(manifests string) Target
}

// Rule is one requirement on a system, with the functions that check it. At least one of AfterStep and AtEnd must be set.
// They run in virtual time, and may call the system and sleep.
type Rule[S System] struct {
	RuleInfo
	// AfterStep, if set, is called after each step, once the system has settled.
	AfterStep func(S) Result
	// AtEnd, if set, is called after the last step, unless a violation has ended the trace. If it finds a violation, the suite
	// runs shorter parts of the trace to find the step that caused the violation.
	AtEnd func(S) Result
}

// RuleInfo describes a [Rule] in reports.
type RuleInfo struct {
	// Name is two lower-case words joined by a slash, such as "cluster/capacity". The ids of the rule's findings start with it.
	Name string `json:"rule"`
	// Sentence states the requirement in one sentence.
	Sentence string `json:"sentence"`
	// Feature, if set, is a feature gate without which the rule has nothing to check. A report says so if the gate is off.
	Feature trace.Feature `json:"feature,omitempty"`
}

// Rules converts rules that take the adapter's concrete type S into the list for [SystemSpec.Rules].
// [SystemSpec.New] must return an S.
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

// Result is the outcome of one call of [Rule.AfterStep] or [Rule.AtEnd].
type Result struct {
	// Checks is the number of things that the call examined. A rule with no checks in a whole run is reported as not checked.
	Checks int
	// Notes names situations that arose since the last call, such as "rejected by NodePorts". The report's coverage counts each note.
	Notes []string
	// Inconclusive, if set, says why the rule could not be checked. The run then cannot pass.
	Inconclusive string
	// Violation is nil if the rule holds. A violation ends the trace.
	Violation *Violation
	// Readings are violations in which only a status or a metric is wrong. They do not end the trace.
	Readings []Violation
}

// Violation says how a system broke a [Rule].
type Violation struct {
	// Symptom holds the words that follow the rule's name in the finding's id.
	// They must be the same for every trace that shows the same bug, so they must not include pod names or numbers.
	Symptom []string
	// Plugin names the plugin that has the bug, or is empty.
	Plugin string
	// About names the pod or other thing that is wrong. A report prints "About: want Want, got Got", followed by Details.
	About, Want, Got, Details string
	// Evidence, if set, returns files that reproduce the bug without the suite, as a map from file name to content.
	Evidence func() map[string]string
}
