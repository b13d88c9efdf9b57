// Package ops defines how each type of step (a [trace.Op]) is carried out. Package trace defines its syntax, and package model its
// meaning. The package has two halves.
//
// The files step_*.go hold one [Spec] for each type of step: the capabilities that it needs, which steps it may run concurrently
// with, how it calls the queue, and how it is drawn, simplified and fuzzed. Their init functions fill the table that [Of] reads. A
// test fails if a Spec is missing or incomplete.
//
// The files caller*.go hold the [Caller], through which the steps act. It stands in for the cluster around a queue: the API server
// ([Cluster]), the plugins ([FakePlugins]) and the scheduling loop ([Popper]).
package ops

import (
	"maps"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// Spec describes one type of step.
type Spec struct {
	Op      trace.Op
	Subject Subject
	// Needs holds the capabilities that every step of this type needs. OptionsNeed adds the capabilities for a step's options.
	Needs       capability.Set
	OptionsNeed func(*trace.Step) capability.Set

	Overlap Overlap
	// Requeues reports whether a step hands a pod back to the queue. A waiting pop can take the pod before that call has returned,
	// so the step and the pop are checked as a batch.
	Requeues func(trace.Step) bool

	// Call applies a step to the fake cluster, and returns the call to the queue, which package run then makes.
	Call func(*Caller, trace.Step) Call

	Draw Drawing
	// Simpler and Rewrites implement the functions [Simpler] and [Rewrites] for this type of step. Either may be nil.
	Simpler  func(s trace.Step, vary Vary)
	Rewrites func(s, dropped trace.Step) []trace.Step

	// Templates holds forms, such as "delete a|b", for the steps that the first layout of fuzz inputs cannot encode.
	// Stored inputs depend on each template's text and key, so never change either. Keys are numbered across all Specs.
	Templates map[int]string
}

// Subject is what a step acts on.
type Subject uint8

// The values of Subject. OneComposite is a composite group, and WholeQueue is for a step that names no pod or group.
const (
	OnePod Subject = iota + 1
	OneGroup
	OneComposite
	WholeQueue
)

// specs is indexed by trace.Op.
var specs = make([]Spec, len(trace.Ops()))

func register(list ...Spec) {
	for _, spec := range list {
		specs[spec.Op] = spec
	}
}

// Of returns the Spec of a type of step.
func Of(op trace.Op) *Spec { return &specs[op] }

// Templates returns the fuzz templates of all types of step, sorted by key.
func Templates() (texts []string) {
	all := map[int]string{}
	for _, spec := range specs {
		maps.Copy(all, spec.Templates)
	}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		texts = append(texts, all[key])
	}
	return texts
}

// Needs returns the capabilities that a step needs.
func Needs(step *trace.Step) capability.Set {
	spec := Of(step.Op)
	needs := spec.Needs
	if step.Concurrent || len(step.Turns) > 0 {
		needs |= capability.Concurrency
	}
	if namespaced(step.Pod) || namespaced(step.Group) || slices.ContainsFunc(step.Others, namespaced) {
		needs |= capability.Namespaces
	}
	if spec.OptionsNeed != nil {
		needs |= spec.OptionsNeed(step)
	}
	return needs
}

func namespaced(name string) bool { return strings.IndexByte(name, '/') >= 0 }

// Requeues reports whether a step hands a pod back to the queue.
func Requeues(step trace.Step) bool {
	requeues := Of(step.Op).Requeues
	return requeues != nil && requeues(step)
}
