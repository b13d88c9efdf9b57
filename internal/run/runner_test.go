package run_test

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

func open(t *testing.T, tgt target.Target) *run.Runner {
	t.Helper()
	runner, err := run.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	return runner
}

func parse(t *testing.T, text string) trace.Trace {
	t.Helper()
	tr, err := trace.Parse("test", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func runText(t *testing.T, tgt target.Target, text string, opts run.Options) check.Result {
	t.Helper()
	result, err := open(t, tgt).Run(t, parse(t, text), opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func ids(result check.Result) string {
	var list []string
	for _, v := range result.Violations {
		list = append(list, v.ID)
	}
	return strings.Join(list, " ")
}

// firstViolation runs seeded traces until one fails.
func firstViolation(t *testing.T, tgt target.Target, scope capability.Scope, traces int) *check.Violation {
	t.Helper()
	runner := open(t, tgt)
	generator, source := generate.New(runner.Info, scope), generate.Seeded(1, 0)
	for range traces {
		result, err := runner.Run(t, generator.Trace(source), run.Options{})
		if err != nil || result.Skipped != "" {
			t.Fatal("a generated trace did not run: ", err, result.Skipped)
		}
		if len(result.Violations) > 0 {
			return &result.Violations[0]
		}
	}
	return nil
}

// unlisted has no listing and no gauges, so only its pops show what it holds.
type unlisted struct {
	target.Queue
	target.Updater
	target.Notifier
	target.Activator
}

// gateless does not say in its listing which gate holds a pod back.
type gateless struct {
	faulty.Correct
	target.PluginGauge
}

func (q gateless) List() []target.Member {
	members := q.Correct.List()
	for i := range members {
		members[i].Gate = ""
	}
	return members
}

// lowestPriorityFirst pops the pod with the lowest priority first.
type lowestPriorityFirst struct{ target.Queue }

func (q lowestPriorityFirst) Add(pod *v1.Pod) error {
	pod = pod.DeepCopy()
	*pod.Spec.Priority *= -1
	return q.Queue.Add(pod)
}

func TestUnusualButCorrectQueuesPass(t *testing.T) {
	reversed := faulty.Wrap(func(q faulty.Correct) target.Queue { return lowestPriorityFirst{q} })
	if v := firstViolation(t, reversed, capability.Scope{}, 300); v == nil || v.ID != "order/pop:out-of-turn" {
		t.Errorf("an undeclared sort gave %v", v)
	}
	reversed.Traits.Compare = func(a, b model.Rank) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.Stamp, b.Stamp))
	}
	for name, tgt := range map[string]target.Target{
		"impl":          impl.Target(),
		"no listing":    faulty.Wrap(func(q faulty.Correct) target.Queue { return unlisted{q, q, q, q} }),
		"no gate names": faulty.Wrap(func(q faulty.Correct) target.Queue { return gateless{q, q.(target.PluginGauge)} }),
		"its own sort":  reversed,
	} {
		if v := firstViolation(t, tgt, capability.Scope{AllFeatures: true, Concurrent: true}, 1000); v != nil {
			t.Errorf("%s: %s: %s: want %s, got %s\n%s", name, v.ID, v.About, v.Want, v.Got, v.Trace)
		}
	}
}

type ignoresEvents struct{}

func (ignoresEvents) Notify(target.Event) error { return nil }

func TestPopsAloneRevealAMissedWake(t *testing.T) {
	tgt := faulty.Wrap(func(q faulty.Correct) target.Queue { return unlisted{q, q, ignoresEvents{}, q} })
	if got := ids(runText(t, tgt, "add a; pop; fail a fit; event node; pop", run.Options{})); got != "liveness/pop:blocked" {
		t.Errorf("got %q", got)
	}
}

func TestATraceContinuesAfterAWrongGauge(t *testing.T) {
	result := runText(t, faulty.Target(faulty.Both), "add a hold; delete a; add b; pop; fail b fit; activate b; add c", run.Options{})
	if got := ids(result); got != "gauge/pending:gated-high membership/activate:ignored" {
		t.Fatalf("got %q", got)
	}
	if first, second := result.Violations[0].Trace.Len(), result.Violations[1].Trace.Len(); first != 2 || second != 6 {
		t.Errorf("the traces end after %d and %d steps, want 2 and 6", first, second)
	}
}

func TestAnUnmetExpectIsReportedOnlyIfNoRuleIsBroken(t *testing.T) {
	const text = "add a hold; delete a; expect pending.gated=5"
	for bug, want := range map[faulty.Bug]string{faulty.None: "expect:unmet", faulty.Gauge: "gauge/pending:gated-high"} {
		if got := ids(runText(t, faulty.Target(bug), text, run.Options{})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCrashesAreViolations(t *testing.T) {
	for bug, want := range map[faulty.Bug]string{
		faulty.Panic: "crash/panic:in-call", faulty.Leak: "crash/leak:goroutine",
		faulty.Error: "crash/error:other", faulty.Deadlock: "crash/hang:stuck",
	} {
		var opts run.Options
		if bug == faulty.Deadlock {
			opts.HangTimeout = 200 * time.Millisecond
		}
		if got := ids(runText(t, faulty.Target(bug), "add a hold; delete a", opts)); got != want {
			t.Errorf("%s: got %q, want %q", bug, got, want)
		}
	}
}

func TestIdleStepsAndSkippedTraces(t *testing.T) {
	if got := runText(t, impl.Target(), "pop; add a; add a; done a; ungate a", run.Options{}).Idle; !slices.Equal(got, []int{0, 2, 3, 4}) {
		t.Errorf("the idle steps are %v", got)
	}
	limited := faulty.Target(faulty.None)
	limited.Traits.InFlightLimit = 1
	for text, want := range map[string]string{
		"add a; nominate a n1":                       "target.Nominator",
		"add a; add b; pop; pop; expect b in-flight": "InFlightLimit",
	} {
		if got := runText(t, limited, text, run.Options{}).Skipped; !strings.Contains(got, want) {
			t.Errorf("%s: skipped because %q, want %q", text, got, want)
		}
	}
}

func TestABatchWithTooManyOrdersIsInconclusive(t *testing.T) {
	result := runText(t, impl.Target(), "add a; and add b; and add c; and add d; and add e; and add f; and add g", run.Options{})
	if !strings.Contains(result.Tally.Unchecked, "too many orders") || len(result.Violations) > 0 {
		t.Errorf("got the inconclusive reason %q and the violations %q", result.Tally.Unchecked, ids(result))
	}
}

type racingGauge struct{ faulty.Correct }

func (racingGauge) Peek() {}

func TestABugThatNeedsNoConcurrencyIsReportedUnderItsOwnRule(t *testing.T) {
	tgt := faulty.Target(faulty.Gauge)
	construct := tgt.New
	tgt.New = func(cfg target.Config) (target.Queue, error) {
		q, err := construct(cfg)
		return racingGauge{q.(faulty.Correct)}, err
	}
	for noReordering, want := range map[bool]string{false: "gauge/pending:gated-high", true: "race/outcome:gauges"} {
		if got := ids(runText(t, tgt, "add a hold; delete a; and add b", run.Options{NoReordering: noReordering})); got != want {
			t.Errorf("NoReordering=%t: want %q, got %q", noReordering, want, got)
		}
	}
}

func TestDeletingANomineeWakesPodsOnlyFromFormat2(t *testing.T) {
	const steps = "add b; pop; fail b fit; add a nominated=n1; delete a;"
	for _, text := range []string{"trace 1;" + steps + "expect b unschedulable", "trace 2;" + steps + "expect b backoff"} {
		if got := ids(runText(t, impl.Target(), text, run.Options{})); got != "" {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestPopThenFailWhenAWaitingPopTakesThePodDuringTheAdvance(t *testing.T) {
	const text = "trace 2; add a; pop; fail a error; pop wait; fail a error; and advance 5s; and pop; and fail a fit"
	if got := ids(runText(t, impl.Target(), text, run.Options{})); got != "" {
		t.Errorf("got %q", got)
	}
}

type groupsWithoutList struct {
	target.Queue
	target.Grouper
}

func TestNewExplainsAnInvalidAdapter(t *testing.T) {
	returning := func(q target.Queue, err error) target.Target {
		return target.Target{New: func(target.Config) (target.Queue, error) { return q, err }}
	}
	for want, tgt := range map[string]target.Target{
		"New is nil":                     {},
		"both New and System":            {New: impl.Target().New, System: &target.SystemSpec{}},
		"New failed: no database":        returning(nil, errors.New("no database")),
		"returned a nil queue and":       returning(nil, nil),
		"return your adapter":            returning((*lowestPriorityFirst)(nil), nil),
		"panic: not yet":                 {New: func(target.Config) (target.Queue, error) { panic("not yet") }},
		"no List method (target.Lister)": faulty.Wrap(func(q faulty.Correct) target.Queue { return groupsWithoutList{Queue: q} }),
	} {
		if _, err := run.New(t, tgt); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
