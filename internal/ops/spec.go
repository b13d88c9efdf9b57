// Package kinds describes each kind of step once: what it needs of a target,
// what it may run beside, how it is called, and how it is drawn, simplified and
// fuzzed. Package trace has its spelling, and package model its meaning.
//
// Each of these files enters one family in the table that [Of] reads, as the package starts:
//
//	pods.go        add, update, delete, withdraw
//	attempts.go    pop, fail, done
//	wakes.go       gate, ungate, event, activate
//	nodes.go       nominate, assume, bind
//	groups.go      add-group, update-group, delete-group, end-group
//	composites.go  add-composite, update-composite, delete-composite
//	process.go     restart, lag, catch-up, relist, close
//	stall.go       stall, land
//
// The others have a file each. A test fails if a kind is missing or incomplete.
package ops

import (
	"maps"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// Spec describes one kind of step.
type Spec struct {
	Op      trace.Op
	Subject Subject
	// Needs is what every such step needs, and OptionsNeed what one needs beyond that.
	Needs       capability.Set
	OptionsNeed func(*trace.Step) capability.Set

	Overlap Overlap
	// Requeues reports whether a step hands a pod back. A pop that waits can take
	// the pod before the call has returned, so the two are judged as concurrent.
	Requeues func(trace.Step) bool

	// Call does the cluster's part of a step that applies, and returns the queue's part, which package execute makes.
	Call func(*Caller, trace.Step) Call

	Draw Drawing
	// Simpler offers versions of a step with one thing less.
	Simpler func(s trace.Step, vary Vary)
	// Rewrites returns steps that might do the work of a step and of another that is dropped.
	Rewrites func(s, dropped trace.Step) []trace.Step

	// Templates lets the fuzzer write the steps that the first layout of its inputs cannot
	// hold. A template is the text of a form, such as "delete a|b".
	// Stored inputs depend on a template's text and on its key, which is the next free number of all kinds.
	Templates map[int]string
}

// Subject is what a step is about.
type Subject uint8

// The subjects.
const (
	OnePod Subject = iota + 1
	OneGroup
	OneComposite
	WholeQueue
)

// described holds each kind at the index of its Op.
var described = make([]Spec, len(trace.Ops()))

func describe(kinds ...Spec) {
	for _, kind := range kinds {
		described[kind.Op] = kind
	}
}

// Of returns the description of a kind of step.
func Of(op trace.Op) *Spec { return &described[op] }

// Templates returns those of all kinds, in order of key.
func Templates() (texts []string) {
	all := map[int]string{}
	for _, kind := range described {
		maps.Copy(all, kind.Templates)
	}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		texts = append(texts, all[key])
	}
	return texts
}

// Needs returns the capabilities that a step needs.
func Needs(step *trace.Step) capability.Set {
	kind := Of(step.Op)
	needs := kind.Needs
	if step.Concurrent || len(step.Turns) > 0 {
		needs |= capability.Concurrency
	}
	if namespaced(step.Pod) || namespaced(step.Group) || slices.ContainsFunc(step.Others, namespaced) {
		needs |= capability.Namespaces
	}
	if kind.OptionsNeed != nil {
		needs |= kind.OptionsNeed(step)
	}
	return needs
}

func namespaced(name string) bool { return strings.IndexByte(name, '/') >= 0 }

// Requeues reports whether a step hands a pod back to the queue.
func Requeues(step trace.Step) bool {
	requeues := Of(step.Op).Requeues
	return requeues != nil && requeues(step)
}
