// Package rules lists what the suite checks, and counts what a run reached.
package rules

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/spelling"
)

// Rule is an index into the table of rules.
type Rule uint8

// The rules, in the order that reports list them.
const (
	OnePlace Rule = iota
	InFlight
	Gates
	Wake
	Activate
	PendingGauge
	PluginGauge
	IncomingCounter
	InFlightGauge
	PopOrder
	Latest
	Backoff
	Timeout
	PopReturns
	Drain
	CloseReleases
	Nomination
	GroupMember
	GroupEntry
	CountedOnce
	Published
	Reserved
	Outcome
	DataRace
	Panic
	Hang
	Leak
	Error
	Expect
	count
)

type definition struct {
	name, sentence string
	needs          profile.Capability
	// symptoms is the closed set, separated by spaces. DataRace alone has none.
	symptoms string
}

var table = [count]definition{
	OnePlace: {"membership/one-place", "A known pod is in exactly one place, and a deleted pod is in no pool.",
		profile.Listing, "lost doubled ghost misplaced"},
	InFlight: {"membership/in-flight", "A pod is in flight from its pop until its attempt ends, and no longer.",
		profile.InFlightListing, "leaked forgotten"},
	Gates: {"membership/gates", "The gates run when a pod is about to become poppable, and a closed one holds it.",
		profile.Listing | profile.Gates, "skipped needless wrong-blame"},
	Wake: {"membership/wake", "A failed pod stays parked until, and only until, something that concerns it happens.",
		profile.Listing, "missed needless"},
	Activate: {"membership/activate", "Activation sends a parked or backing-off pod to active.",
		profile.Listing | profile.Activation, "ignored"},
	PendingGauge: {"gauge/pending", "The pending gauge of each pool equals the number of pods in it.",
		profile.PendingGauge, "active-high active-low backoff-high backoff-low unschedulable-high unschedulable-low " +
			"gated-high gated-low incomplete-high incomplete-low pending-high pending-low"},
	PluginGauge: {"gauge/plugin", "A plugin's gauge counts each queued pod that it rejected once, until the pod is popped or deleted.",
		profile.PluginGauge, "high-after-delete high-after-pop high-while-queued low-after-delete low-after-pop low-while-queued"},
	IncomingCounter: {"gauge/incoming", "The incoming counter never falls, and rises for a pool when a pod enters it.",
		profile.IncomingCounter, "fell missed"},
	InFlightGauge: {"gauge/in-flight", "The gauge of in-flight events is zero once nothing has been in flight for two seconds.",
		profile.InFlightGauge, "not-zero"},
	PopOrder: {"order/pop", "Pop takes the best active pod or, failing that and if allowed, the first in backoff that did not err.",
		0, "not-poppable out-of-turn"},
	Latest: {"order/latest", "Pop returns the latest version of the pod.",
		profile.Updates, "stale"},
	Backoff: {"timing/backoff", "A pod backs off until it is due, and no more than a second longer.",
		profile.Listing | profile.Backoff, "early late"},
	Timeout: {"timing/timeout", "Time wakes a parked pod, gated or not, after the timeout and no more than 30 seconds later.",
		profile.Listing | profile.Timeout, "early late"},
	PopReturns: {"liveness/pop", "Pop returns as soon as there is a pod to pop.",
		0, "blocked"},
	Drain: {"liveness/drain", "Once every gate is open and every timer has run, each pod can be popped exactly once.",
		0, "stuck leftover"},
	CloseReleases: {"liveness/close", "Closing the queue releases a blocked pop.",
		0, "blocked"},
	Nomination: {"nomination/reserved", "A nominated pod reserves that one node, in every pool and in flight, until the nomination is cleared.",
		profile.Nominees, "lost stray"},
	GroupMember: {"group/member", "A member is incomplete exactly while its group is unknown, and pending exactly while it waits for its group's attempt to end.",
		profile.Groups, "not-incomplete not-pending stranded"},
	GroupEntry: {"group/entry", "The queued members of a group share one entry: they wait in one pool and are popped together.",
		profile.Groups, "split wrong-members"},
	CountedOnce: {"binding/once", "An assumed or bound pod is in no pool, and counts on its node exactly once.",
		profile.Binding, "missing doubled stray"},
	Published: {"binding/published", "A pod's status names its node while its binding waits, and none once that has failed.",
		profile.Binding, "missing stale"},
	Reserved: {"binding/reserved", "A node that one pod holds is not given to a rival, and a free one is not refused.",
		profile.Binding, "taken refused"},
	Outcome: {"race/outcome", "Steps that run at once end as some order of them would, except that a pop among them may take any poppable pod, and may have to be called twice.",
		profile.Concurrency, "pod-lost pop-asleep gauges unexplained"},
	DataRace: {"race/data", "Go's race detector reports nothing.",
		profile.RaceDetector, ""},
	Panic:  {"crash/panic", "The target does not panic or end its process.", 0, "in-call in-background"},
	Hang:   {"crash/hang", "Every call but a pop returns, and the target then comes to rest.", 0, "stuck"},
	Leak:   {"crash/leak", "No goroutine of the target outlives Close.", 0, "goroutine"},
	Error:  {"crash/error", "No call that a scheduler may make returns an error.", 0, "pop fail end-group other"},
	Expect: {"expect", "Every expect line of a trace holds.", 0, "unmet"},
}

// All returns every rule.
func All() []Rule {
	all := make([]Rule, count)
	for i := range all {
		all[i] = Rule(i)
	}
	return all
}

// String returns the rule's stable name.
func (r Rule) String() string { return table[r].name }

// Sentence says what the rule demands.
func (r Rule) Sentence() string { return table[r].sentence }

// Needs returns the capabilities without which the rule is skipped.
func (r Rule) Needs() profile.Capability { return table[r].needs }

// Symptoms returns the ways in which the rule can be broken.
func (r Rule) Symptoms() []string { return strings.Fields(table[r].symptoms) }

// ID returns the id of a finding. It panics on a symptom that is not the rule's, since ids are stored.
func (r Rule) ID(symptom string) string {
	if r != DataRace && !slices.Contains(r.Symptoms(), symptom) {
		panic("rule " + r.String() + " has no symptom " + symptom)
	}
	return r.String() + ":" + symptom
}

// CheckID reports an id that no finding can have.
func CheckID(id string) error {
	var valid []string
	for _, r := range All() {
		for _, symptom := range r.Symptoms() {
			valid = append(valid, r.ID(symptom))
		}
	}
	if slices.Contains(valid, id) || strings.HasPrefix(id, DataRace.ID("")) {
		return nil
	}
	return spelling.Unknown("finding id", id, valid)
}

// Of returns the rule of a finding's id, or the rule of that name.
func Of(id string) (Rule, bool) {
	name, _, _ := strings.Cut(id, ":")
	i := slices.IndexFunc(table[:], func(d definition) bool { return d.name == name })
	return Rule(i), i >= 0
}
