package check_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func parse(t *testing.T, text string) trace.Trace {
	t.Helper()
	tr, err := trace.Parse("test", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	tr.Features = trace.Features{trace.PopFromBackoff: true}
	return tr
}

// after returns a checker whose model has played the given steps.
func after(header trace.Trace, can capability.Set, steps []trace.Step) *check.Checker {
	checker := check.NewChecker(capability.ContractModel(header, model.Traits{}), can, false)
	for _, step := range steps {
		checker.Model().Play(step)
	}
	return checker
}

func ids(violations []check.Violation) string {
	var list []string
	for _, v := range violations {
		list = append(list, v.ID)
	}
	return strings.Join(list, " ")
}

type shown = observation.Observation

func in(places ...trace.Place) (listing observation.Listing) {
	for _, place := range places {
		listing = append(listing, target.Member{Name: "a", Place: place})
	}
	return listing
}

// priorityLabels is a target.Labeller for a gauge whose label is the pod priority.
type priorityLabels struct{}

func (priorityLabels) Counts(series target.Reading, pod model.Rank) bool {
	return series.Label == strconv.Itoa(int(pod.Priority))
}

func byPriority(values ...float64) shown {
	s := shown{Labels: priorityLabels{}}
	for priority, value := range values {
		s.Pending = append(s.Pending, target.Reading{Pool: trace.Active, Label: strconv.Itoa(priority), Value: value})
	}
	return s
}

func popOf(name string) *observation.Pop {
	return &observation.Pop{Versions: []model.Version{{Name: name, Generation: 1}}}
}

// Each case is a list of steps, and what a queue shows after the last step.
func TestTheIDOfEachObservation(t *testing.T) {
	one := 1.0
	for _, c := range []struct {
		steps string
		can   capability.Set
		err   error
		pop   *observation.Pop
		shown shown
		want  string
	}{
		{steps: "add a", can: capability.Listing, shown: shown{Listing: in(trace.Active)}},
		{steps: "add a", can: capability.Listing, shown: shown{Listing: in(trace.Active, trace.Backoff)}, want: "membership/one-place:doubled"},
		{steps: "add a; pop; event node", can: capability.Listing, want: "membership/in-flight:forgotten"},
		{steps: "add a; pop; done a", can: capability.Listing, shown: shown{Listing: in(trace.InFlight)}, want: "membership/in-flight:leaked"},
		{steps: "add a; pop; delete a", can: capability.Listing, shown: shown{Listing: in(trace.InFlight)}},
		{steps: "add a; pop; delete a", can: capability.Listing},

		{steps: "add a; add b; pop", pop: popOf("a")},
		{steps: "add a; add b; pop", pop: popOf("b"), want: "order/pop:out-of-turn"},
		{steps: "add a; add b hold; pop", pop: popOf("b"), want: "order/pop:not-poppable"},
		{steps: "add a; update a label; pop", pop: popOf("a"), want: "order/latest:stale"},
		{steps: "add a; pop", pop: &observation.Pop{}, want: "liveness/pop:blocked"},
		{steps: "add a; pop", shown: shown{Popping: true}, want: "liveness/pop:blocked"},
		{steps: "pop wait", shown: shown{Popping: true}},
		{steps: "add a; pop", pop: &observation.Pop{Err: errors.New("no")}, want: "crash/error:pop"},
		{steps: "add a; pop; fail a fit", err: errors.New("no"), want: "crash/error:fail"},

		{steps: "add a nominated=n1", can: capability.Nominees, want: "nomination/reserved:lost"},
		{steps: "add a", can: capability.Nominees, shown: shown{Nominees: observation.Nominees{{Pod: "a", Node: "n1"}}}, want: "nomination/reserved:stray"},

		{steps: "add a; pop; assume a n1; bind a", can: capability.Stalling},
		{steps: "add a; pop; assume a n1; bind a", can: capability.Stalling, shown: shown{Unscheduled: []string{"a"}}, want: "binding/condition:unscheduled"},

		{steps: "add a hold", can: capability.PendingGauge, shown: shown{Pending: []target.Reading{{Pool: trace.Gated}}}, want: "gauge/pending:gated-low"},
		{steps: "add a; add b priority=1", can: capability.PendingGauge, shown: byPriority(1, 1)},
		{steps: "add a; add b priority=1", can: capability.PendingGauge, shown: byPriority(2, 0), want: "gauge/pending:active-high"},
		{steps: "add a; add b priority=1", can: capability.PendingGauge, shown: byPriority(1), want: "gauge/pending:active-low"},
		{steps: "add a", can: capability.PendingGauge, shown: byPriority(1, -1, 1), want: "gauge/pending:active-low"},
		{steps: "add a hold", can: capability.PluginGauge, want: "gauge/plugin:low-while-queued"},
		{steps: "add a; delete a", can: capability.PluginGauge, shown: shown{Rejected: [5]float64{1}}, want: "gauge/plugin:high-after-delete"},
		{steps: "add a", can: capability.Listing | capability.IncomingCounter, shown: shown{Listing: in(trace.Active), Incoming: &observation.Incoming{}}, want: "gauge/incoming:missed"},
		{steps: "advance 2s", can: capability.InFlightGauge, shown: shown{InFlightEvents: &one}, want: "gauge/in-flight:not-zero"},
	} {
		tr := parse(t, c.steps)
		last := tr.Steps[len(tr.Steps)-1]
		checker := after(tr, c.can, tr.Steps[:len(tr.Steps)-1])
		outcome := observation.Outcome{Replies: []observation.Reply{{Op: last.Op, Err: c.err}}, Pop: c.pop, Now: checker.Model().Now() + model.Tick, After: &c.shown}
		if c.pop != nil {
			c.pop.At = checker.Model().Now()
		}
		if got := ids(checker.Step(last, outcome)); got != c.want {
			t.Errorf("%s, showing %+v: got %q, want %q", c.steps, c.shown, got, c.want)
		}
	}
}

func TestAConcurrentPopMayFailOnlyIfAnotherStepCanRemoveItsPod(t *testing.T) {
	const backingOff = "add a; pop; fail a fit; event node;"
	for text, tolerated := range map[string]bool{
		"add a; pop; and delete a":                                  true,
		backingOff + "pop; and activate a":                          true,
		"add a; pop; fail a fit; pop; and event node; and delete a": true,
		"add a; pop; and add b":                                     false,
		"add a; pop; and event node":                                false,
		"add a; pop; and activate a":                                false,
		"add a; add b hold; pop; and delete b":                      false,
	} {
		tr := parse(t, text)
		leader := len(tr.Steps) - 1
		for tr.Steps[leader].Concurrent {
			leader--
		}
		tr.Steps[leader].Concurrent, tr.Steps[leader].Wait = true, true
		checker := after(tr, 0, tr.Steps[:leader])
		got := ids(checker.Batch(tr.Steps[leader], tr.Steps[leader:], 0, observation.Outcome{Retried: errors.New("empty")}))
		if want := map[bool]string{false: "crash/error:pop"}[tolerated]; got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
