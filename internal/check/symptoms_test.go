package check_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// correctQueue produces the outcomes of a queue that has every capability and no bug. It plays the steps on a second model.
type correctQueue struct {
	model    model.Reference
	listing  observation.Listing
	incoming observation.Incoming
	pops     int64
}

// take takes one step, or the steps of a batch in the order given.
func (q *correctQueue) take(t *testing.T, steps []trace.Step) (o observation.Outcome) {
	t.Helper()
	for _, step := range steps {
		if !q.model.Applies(step) {
			t.Fatalf("%q does not apply", step)
		}
		reply, open := observation.Reply{Op: step.Op}, len(q.model.Attempts())
		if step.Op == trace.Assume {
			_, fits := q.model.Fits(step)
			reply.NoRoom = !fits
		}
		o.Replies = append(o.Replies, reply)
		q.model.Play(step)
		if attempts := q.model.Attempts(); len(attempts) > open {
			q.pops++
			o.Pop = &observation.Pop{At: q.model.Now(), Groups: q.model.OpenTree()}
			for _, name := range attempts[open:] {
				o.Pop.Versions = append(o.Pop.Versions, model.Version{Name: name, Generation: q.model.Pod(name).Record.Generation})
			}
		}
	}
	o.Now, o.After = q.model.Now(), q.observe()
	return o
}

func (q *correctQueue) observe() *observation.Observation {
	seen := &observation.Observation{Popping: q.model.Popping(), InFlightEvents: new(float64)}
	var members []target.Member
	for _, pod := range q.model.AppendPods(nil) {
		if pod.Place != trace.InFlight {
			members = append(members, target.Member{Name: pod.Name, Place: pod.Place, Node: pod.Node})
		}
		if pod.Nominated != "" {
			seen.Nominees = append(seen.Nominees, observation.Nominee{Pod: pod.Name, Node: pod.Nominated})
		}
		if pod.Published != "" && pod.Place != trace.Bound {
			seen.Published = append(seen.Published, observation.Nominee{Pod: pod.Name, Node: pod.Published})
		}
	}
	seen.Listing = observation.NewListing(members, q.model.Attempts())
	seen.Listing.Moves(q.listing, q.incoming.Count)
	q.listing, seen.Incoming = seen.Listing, pointerTo(q.incoming)
	gauges := q.model.Gauges()
	for pool := trace.Active; pool.Queued(); pool++ {
		seen.Pending = append(seen.Pending, target.Reading{Pool: pool, Value: float64(gauges.Pools[pool].Min)})
	}
	for plugin, want := range gauges.Plugins {
		seen.Rejected[plugin] = float64(want.Min)
	}
	seen.Internals = q.internals()
	return seen
}

var (
	holdRefused = target.Call{Plugin: "hold", Answer: target.GateClosed}
	anyRefused  = target.Call{Answer: target.GateClosed}
)

func (q *correctQueue) internals() *observation.Internals {
	in := &observation.Internals{
		Summary: &target.Summary{Counts: map[trace.Place]int{}, Pops: q.pops}, Pops: q.pops,
		Entries: map[trace.Place]float64{}, IncomingEntries: pointerTo(q.incoming), InSecondProfile: new([contract.NumPlugins]float64),
		Answers: map[target.Call]int{holdRefused: 2}, Calls: map[target.Call]int{holdRefused: 2, anyRefused: 2},
		Held: map[string]int{"events": 1}, HeldWhenNew: map[string]int{"events": 1},
	}
	countedGroups := map[string]bool{}
	for _, pod := range q.model.AppendPods(nil) {
		lookup := observation.Lookup{Pod: pod.Name, UID: types.UID(pod.Name), Signature: "latest"}
		if pod.Place.Queued() {
			pod = q.model.Pod(pod.Name)
			lookup.Record, lookup.Nominee = recordOf(pod), pointerTo(pod.Record.Generation)
			in.Summary.Pods = append(in.Summary.Pods, pod.Name)
			if pod.Place == trace.Active {
				in.Summary.Counts[trace.Active]++
			}
			if pod.Group == "" || !countedGroups[pod.Group] {
				in.Entries[pod.Place]++
			}
			countedGroups[pod.Group] = true
			for plugin := range pod.Rejectors.All() {
				if pod.Record.SecondProfile {
					in.InSecondProfile[plugin]++
				}
			}
		}
		in.Lookups = append(in.Lookups, lookup)
	}
	return in
}

func recordOf(pod model.Pod) *target.Record {
	record := &target.Record{
		Generation: pod.Record.Generation, Attempts: pod.Record.Attempts, Flushed: pointerTo(pod.Record.MustBeFlushed), Signature: pointerTo("latest"),
	}
	if pod.Place == trace.Active || pod.Record.Attempts > 0 {
		record.FirstActive = time.Unix(1, 0)
	}
	return record
}

// result is what a queue showed after the last step of a trace, and when it was closed.
type result struct {
	observation.Outcome
	observation.Ending
}

func (r *result) record() *target.Record { return r.After.Internals.Lookups[0].Record }

// listAs returns a bug that lists pod a in the given places, or nowhere.
func listAs(places ...trace.Place) func(*result) {
	return func(r *result) {
		others := slices.DeleteFunc(slices.Clone(r.After.Listing), func(m target.Member) bool { return m.Name == "a" })
		r.After.Listing = append(in(places...), others...)
	}
}

// popReturns returns a bug that makes the pop return the first version of each given pod.
func popReturns(pods ...string) func(*result) {
	return func(r *result) {
		r.Pop.Versions = nil
		for _, pod := range pods {
			r.Pop.Versions = append(r.Pop.Versions, model.Version{Name: pod, Generation: 1})
		}
	}
}

func popStaysBlocked(r *result) {
	listAs(trace.Active)(r)
	r.Pop, r.After.Popping = nil, true
}

func callFails(r *result) { r.Replies[0].Err = errors.New("no") }

func pendingOffBy(pool trace.Place, delta float64) func(*result) {
	return func(r *result) { r.After.Pending[pool-trace.Active].Value += delta }
}

func fitOffBy(delta float64) func(*result) {
	return func(r *result) { r.After.Rejected[trace.FitPlugin] += delta }
}

func nominatedTo(node string) observation.Nominees {
	return observation.Nominees{{Pod: "a", Node: node}}
}

// symptomCase is a trace, and a bug that changes the result of its last step or batch.
type symptomCase struct {
	id string
	// steps may start with one of the prefixes below.
	steps string
	bug   func(*result)
}

// These prefixes of a case's steps choose the model, or say that the last step belongs to the drain.
const withInvariants, withKeys, inDrain = "invariants:", "keys:", "drain:"

const (
	rejected   = "add a; pop; fail a fit;"
	backingOff = "add a; pop; fail a error;"
	twoMembers = "add-group g; add a group=g; add b group=g;"
	lateMember = "add-group g; add b group=g; pop; add a group=g;"
	assumed    = "add a; pop; assume a n1;"
)

var symptomCases = []symptomCase{
	{"membership/one-place:lost", "add a", listAs()},
	{"membership/one-place:doubled", "add a", listAs(trace.Active, trace.Backoff)},
	{"membership/one-place:doubled", "add a; pop", listAs(trace.Active, trace.InFlight)},
	{"membership/one-place:doubled", withInvariants + "add a; add b; pop; pop", popReturns("a")},
	{"membership/one-place:ghost", "add a; delete a", listAs(trace.Active)},
	{"membership/one-place:ghost", withInvariants + "add a; add b; delete a; pop", popReturns("a")},
	{"membership/one-place:misplaced", "add a", listAs(trace.Unschedulable)},
	{"membership/in-flight:leaked", rejected, listAs(trace.Unschedulable, trace.InFlight)},
	{"membership/in-flight:forgotten", "add a; pop", listAs()},
	{"membership/gates:skipped", "add a hold", listAs(trace.Active)},
	{"membership/gates:needless", "add a", listAs(trace.Gated)},
	{"membership/gates:wrong-blame", "add a hold", func(r *result) { r.After.Listing[0].Gate = "quota" }},
	{"membership/wake:missed", rejected + "event node", listAs(trace.Unschedulable)},
	{"membership/wake:needless", rejected + "event quota", listAs(trace.Backoff)},
	{"membership/activate:ignored", rejected + "activate a", listAs(trace.Unschedulable)},

	{"gauge/pending:active-high", "add a", pendingOffBy(trace.Active, 1)},
	{"gauge/pending:active-low", "add a", pendingOffBy(trace.Active, -1)},
	{"gauge/pending:backoff-high", backingOff, pendingOffBy(trace.Backoff, 1)},
	{"gauge/pending:backoff-low", backingOff, pendingOffBy(trace.Backoff, -1)},
	{"gauge/pending:unschedulable-high", rejected, pendingOffBy(trace.Unschedulable, 1)},
	{"gauge/pending:unschedulable-low", rejected, pendingOffBy(trace.Unschedulable, -1)},
	{"gauge/pending:gated-high", "add a hold", pendingOffBy(trace.Gated, 1)},
	{"gauge/pending:gated-low", "add a hold", pendingOffBy(trace.Gated, -1)},
	{"gauge/pending:incomplete-high", "add a group=g", pendingOffBy(trace.Incomplete, 1)},
	{"gauge/pending:incomplete-low", "add a group=g", pendingOffBy(trace.Incomplete, -1)},
	{"gauge/pending:pending-high", lateMember, pendingOffBy(trace.Pending, 1)},
	{"gauge/pending:pending-low", lateMember, pendingOffBy(trace.Pending, -1)},
	{"gauge/plugin:high-while-queued", rejected, fitOffBy(1)},
	{"gauge/plugin:low-while-queued", rejected, fitOffBy(-1)},
	{"gauge/plugin:high-after-delete", rejected + "delete a", fitOffBy(1)},
	{"gauge/plugin:low-after-delete", rejected + "delete a", fitOffBy(-1)},
	{"gauge/plugin:high-after-pop", rejected + "activate a; pop", fitOffBy(1)},
	{"gauge/plugin:low-after-pop", rejected + "activate a; pop", fitOffBy(-1)},
	{"gauge/incoming:fell", "add a; add b", func(r *result) { r.After.Incoming.Active = 0 }},
	{"gauge/incoming:missed", "add a; add b", func(r *result) { r.After.Incoming.Active = 1 }},
	{"gauge/in-flight:not-zero", rejected + "advance 2s", func(r *result) { *r.After.InFlightEvents = 1 }},
	{"gauge/entries:high", twoMembers, func(r *result) { r.After.Internals.Entries[trace.Active] = 2 }},
	{"gauge/entries:low", "add a; add b", func(r *result) { r.After.Internals.Entries[trace.Active] = 1 }},
	{"gauge/entries:incoming-missed", rejected, func(r *result) { r.After.Internals.IncomingEntries.Parked = 0 }},
	{"gauge/profile:wrong", "add a hold second-profile", func(r *result) { r.After.Internals.InSecondProfile[trace.HoldPlugin] = 0 }},
	{"gauge/calls:high", "add a", func(r *result) { r.After.Internals.Calls[holdRefused]++ }},
	{"gauge/calls:low", "add a", func(r *result) { delete(r.After.Internals.Calls, holdRefused) }},
	{"gauge/calls:refusals", "add a", func(r *result) { r.After.Internals.Calls[anyRefused]-- }},
	{"gauge/summary:pods", "add a", func(r *result) { r.After.Internals.Summary.Pods = []string{"a", "a"} }},
	{"gauge/summary:count", "add a hold", func(r *result) { r.After.Internals.Summary.Counts[trace.Unschedulable] = 0 }},
	{"gauge/summary:pops", "add a; pop", func(r *result) { r.After.Internals.Summary.Pops = 0 }},

	{"order/pop:not-poppable", "add a; add b hold; pop", popReturns("b")},
	{"order/pop:out-of-turn", "add a; add b priority=1; pop", popReturns("a")},
	{"order/pop:wrong-tie", withKeys + "add a; add b; pop", popReturns("b")},
	{"order/latest:stale", "add a; update a label; pop", popReturns("a")},
	{"timing/backoff:early", "set initial-backoff=5s;" + backingOff + "advance 2s", listAs(trace.Active)},
	{"timing/backoff:late", backingOff + "advance 5s", listAs(trace.Backoff)},
	{"timing/timeout:early", rejected + "advance 4m", listAs(trace.Active)},
	{"timing/timeout:late", rejected + "advance 6m", listAs(trace.Unschedulable)},
	{"liveness/pop:blocked", "add a; pop", popReturns()},
	{"liveness/pop:blocked", "pop wait; add a", popStaysBlocked},
	{"liveness/drain:stuck", inDrain + "add a; pop", popReturns()},
	{"liveness/drain:stuck", inDrain + "add a; pop", popStaysBlocked},
	{"liveness/drain:leftover", inDrain + "add a; add b; pop; done a; pop", popReturns("a")},
	{"liveness/close:blocked", "pop wait", func(r *result) { r.PopBlocked = true }},

	{"nomination/reserved:lost", "add a nominated=n1", func(r *result) { r.After.Nominees = nil }},
	{"nomination/reserved:stray", "add a nominated=n1", func(r *result) { r.After.Nominees = nominatedTo("n2") }},
	{"nomination/reserved:stray", "add a nominated=n1; delete a", func(r *result) { r.After.Nominees = nominatedTo("n1") }},
	{"nomination/reserved:stray", "add a", func(r *result) { r.After.NominatedNowhere = []string{"a"} }},
	{"group/member:not-incomplete", "add a group=g", listAs(trace.Active)},
	{"group/member:not-pending", lateMember, listAs(trace.Active)},
	{"group/member:stranded", "add a group=g; add-group g", listAs(trace.Incomplete)},
	// Between one and two seconds each member may be in backoff or active, but both must be in the same pool.
	{"group/entry:split", twoMembers + "pop; fail a error; fail b error; end-group g error; advance 1200ms", func(r *result) {
		r.After.Listing[0].Place, r.After.Listing[1].Place = trace.Active, trace.Backoff
	}},
	{"group/entry:wrong-members", twoMembers + "pop", popReturns("a")},
	{"group/object:stale", twoMembers + "update-group g; pop", func(r *result) { r.Pop.Groups[0].Generation-- }},
	{"group/object:wrong-tree", twoMembers + "pop", func(r *result) { r.Pop.Groups = append(r.Pop.Groups, model.Group{Name: "h"}) }},
	{"binding/once:missing", assumed, listAs()},
	{"binding/once:missing", assumed, func(r *result) { r.After.Listing[0].Node = "n2" }},
	{"binding/once:doubled", assumed, listAs(trace.Assumed, trace.Active)},
	{"binding/once:doubled", assumed, func(r *result) { r.After.Nominees = nominatedTo("n1") }},
	{"binding/once:stray", assumed + "bind a error", listAs(trace.Assumed)},
	{"binding/published:missing", assumed, func(r *result) { r.After.Published = nil }},
	{"binding/published:stale", assumed + "bind a error", func(r *result) { r.After.Published = nominatedTo("n1") }},
	{"binding/condition:unscheduled", assumed + "bind a", func(r *result) { r.After.Unscheduled = []string{"a"} }},
	{"binding/reserved:taken", assumed + "add b; pop; assume b n1 exclusive", func(r *result) { r.Replies[0].NoRoom = false }},
	{"binding/reserved:refused", assumed + "add b; pop; assume b n2 exclusive", func(r *result) { r.Replies[0].NoRoom = true }},

	{"record/lookup:missing", "add a", func(r *result) { r.After.Internals.Lookups[0].Record = nil }},
	{"record/lookup:ghost", "add a; pop", func(r *result) { r.After.Internals.Lookups[0].Record = &target.Record{} }},
	{"record/lookup:stale", "add a; update a label", func(r *result) { r.record().Generation = 1 }},
	{"record/lookup:stale-nominee", "add a nominated=n1; update a label", func(r *result) { *r.After.Internals.Lookups[0].Nominee = 1 }},
	{"record/signature:missing", "add a", func(r *result) { *r.record().Signature = "" }},
	{"record/signature:stale", "add a; update a label", func(r *result) { *r.record().Signature = "older" }},
	{"record/history:attempts", rejected, func(r *result) { r.record().Attempts = 0 }},
	{"record/history:never-active", "add a", func(r *result) { r.record().FirstActive = time.Time{} }},
	{"record/history:active-too-soon", "add a hold", func(r *result) { r.record().FirstActive = time.Unix(1, 0) }},
	{"record/history:first-active-moved", rejected, func(r *result) { r.record().FirstActive = time.Unix(2, 0) }},
	{"record/flushed:missing", rejected + "advance 6m", func(r *result) { *r.record().Flushed = false }},
	{"record/flushed:stray", rejected + "event node", func(r *result) { *r.record().Flushed = true }},
	{"record/freed:kept", "add a; delete a", func(r *result) { r.After.Internals.Held["events"]++ }},
	{"object/unchanged:changed", "add a", func(r *result) {
		r.Changed = &observation.Change{Before: &v1.Pod{}, After: &v1.Pod{Spec: v1.PodSpec{NodeName: "n1"}}}
	}},

	{"race/outcome:pod-lost", "add a; and add b", listAs()},
	{"race/outcome:pop-asleep", "add a; and pop", popStaysBlocked},
	{"race/outcome:update-lost", rejected + "and update a label", func(r *result) { r.Stale = []observation.Stale{{Pod: "a", Held: 1, Latest: 2}} }},
	{"race/outcome:delete-lost", rejected + "and delete a", listAs(trace.Unschedulable)},
	{"race/outcome:backoff-skipped", backingOff + "and update a annotation", listAs(trace.Active)},
	{"race/outcome:gauges", "add a; and add b", pendingOffBy(trace.Active, -1)},
	{"race/outcome:unexplained", "add a; and add b", listAs(trace.Gated)},
	{"race/outcome:unexplained", "add b hold; add a; and pop", popReturns("b")},
	{"race/data:reported", "add a", func(r *result) { r.Raced = true }},
	{"crash/panic:in-call", "add a", func(r *result) { r.Panic = &observation.Crash{} }},
	{"crash/hang:stuck", "add a", func(r *result) { r.Hang = &observation.Crash{} }},
	{"crash/leak:goroutine", "add a", func(r *result) { r.Leaks = []*observation.Crash{{}} }},
	{"crash/error:pop", "add a; pop", func(r *result) { r.Pop.Err = errors.New("no") }},
	{"crash/error:fail", rejected, callFails},
	{"crash/error:end-group", twoMembers + "pop; fail a fit; fail b fit; end-group g rejected", callFails},
	{"crash/error:other", "add a", callFails},
	{"crash/error:other", "add a; and add b", callFails},

	{"expect:unmet", "add a; expect a active", listAs(trace.Backoff)},
	{"expect:unmet", "add a; expect pending.active=1", pendingOffBy(trace.Active, 1)},
	{"expect:unmet", rejected + "expect plugin.fit=1", fitOffBy(-1)},
	{"expect:unmet", "add a nominated=n1; expect nominated.n1=a", func(r *result) { r.After.Nominees = nil }},
	{"expect:unmet", assumed + "expect published.n1=a", func(r *result) { r.After.Published = nil }},
	{"expect:unmet", assumed + "expect assumed.n1=a", listAs()},
}

// run takes the case's steps on a correct queue, applies a bug to the last result, and returns every violation.
func (c symptomCase) run(t *testing.T, bug func(*result)) (violations []check.Violation, checker *check.Checker) {
	t.Helper()
	text, invariants := strings.CutPrefix(c.steps, withInvariants)
	text, keys := strings.CutPrefix(text, withKeys)
	text, drain := strings.CutPrefix(text, inDrain)
	tr, info := parse(t, text), capability.Info{Capabilities: ^capability.Set(0)}
	tr.Features[trace.PublishNode] = true
	if keys {
		info = capability.Info{Capabilities: capability.Listing, Traits: target.Traits{Keys: &target.KeyTraits{}}}
	}
	queue := correctQueue{model: info.Model(tr, false)}
	checker = check.NewChecker(info.Model(tr, invariants), info.Capabilities, true)
	var r result
	for rest := tr.Steps; len(rest) > 0 && !checker.Diverged(); {
		n := 1
		for ; n < len(rest) && rest[n].Concurrent; n++ {
			rest[n].Wait = rest[n].Op == trace.Pop
		}
		steps := rest[:n]
		r.Outcome, rest = queue.take(t, steps), rest[n:]
		if len(rest) == 0 {
			r.PopAtClose = r.After.Popping
			bug(&r)
			if drain {
				checker.StartDrain()
			}
		}
		switch {
		case n > 1:
			violations = append(violations, checker.Batch(steps[0], steps, 0, r.Outcome)...)
		case steps[0].Op == trace.Expect:
			violations = append(violations, checker.Expectations(steps[0], r.Outcome)...)
		default:
			violations = append(violations, checker.Step(steps[0], r.Outcome)...)
		}
	}
	return append(violations, checker.End(&r.Ending)...), checker
}

func TestEachSymptomIsReportedOnlyWithItsBug(t *testing.T) {
	for _, c := range symptomCases {
		t.Run(c.id, func(t *testing.T) {
			if violations, _ := c.run(t, func(*result) {}); len(violations) > 0 {
				t.Fatalf("%q without the bug: got %s: %s", c.steps, violations[0].ID, violations[0].Message())
			}
			violations, checker := c.run(t, c.bug)
			if got := ids(violations); got != c.id {
				t.Fatalf("%q with the bug: got %q", c.steps, got)
			}
			v := violations[0]
			if v.Want == v.Got {
				t.Errorf("the message shows no difference: %s", v.Message())
			}
			// A crash ends its trace without the checker's help.
			if ends := check.EndsTrace(v); v.Where == "" && checker.Diverged() != ends {
				t.Errorf("Diverged is %t, but EndsTrace is %t", checker.Diverged(), ends)
			}
		})
	}
}

func TestEverySymptomHasACase(t *testing.T) {
	for _, rule := range check.All() {
		for _, symptom := range rule.Symptoms {
			id := rule.ID(symptom)
			// A panic in the background kills the process, so no checker sees it.
			if id != "crash/panic:in-background" && !slices.ContainsFunc(symptomCases, func(c symptomCase) bool { return c.id == id }) {
				t.Errorf("symptomCases has no case for %s", id)
			}
		}
	}
}

// With Rule.ByMetric, About becomes the fact "metric=...", which the catalogue and users' known findings store.
func TestTheMetricNamesInStoredFactsDoNotChange(t *testing.T) {
	want := map[string]string{
		"gauge/entries:high":            "entries.active",
		"gauge/entries:low":             "entries.active",
		"gauge/entries:incoming-missed": "incoming entries.unschedulable",
		"gauge/calls:high":              `calls of hold that ended in "gate closed"`,
		"gauge/calls:low":               `calls of hold that ended in "gate closed"`,
		"gauge/calls:refusals":          `runs of the gates that ended in "gate closed"`,
	}
	for _, c := range symptomCases {
		if !check.Of(c.id).ByMetric {
			continue
		}
		if violations, _ := c.run(t, c.bug); len(violations) != 1 || violations[0].About != want[c.id] {
			t.Errorf("%s: got %+v, want one violation about %q", c.id, violations, want[c.id])
		}
	}
}

func pointerTo[T any](value T) *T { return &value }
