package session_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
)

// compare runs the given traces on a target and a base. Without traces it runs one block of random traces.
func compare(t *testing.T, tgt, base target.Target, traces ...string) report.Report {
	t.Helper()
	ours, theirs := local(t, tgt), local(t, base)
	s, err := session.New(ours.Runner.Info, session.Options{NoCorpus: true})
	if err == nil {
		err = s.CompareWith("base", theirs.Runner.Info, nil)
	}
	pair := session.Pair{Target: ours, Base: theirs}
	generator, source := generate.New(ours.Runner.Info, session.Options{}.Scope), generate.Seeded(1, 0)
	for i := 0; i < generate.BlockSize && len(traces) == 0 && err == nil; i++ {
		err = s.Try(t.Context(), pair, generator.Trace(source))
	}
	for i := 0; i < len(traces) && err == nil; i++ {
		err = s.Try(t.Context(), pair, parse(t, traces[i]))
	}
	if err != nil {
		t.Fatal(err)
	}
	return s.Report("t")
}

// outcome returns the verdict, followed by the status and the last step of each finding.
func outcome(r report.Report) string {
	var all []string
	for _, f := range r.Findings {
		lines := strings.Split(strings.TrimSpace(f.Trace), "\n")
		all = append(all, f.StatusLabel()+": "+strings.Fields(lines[len(lines)-1])[0])
	}
	slices.Sort(all)
	return string(r.Verdict) + "; " + strings.Join(slices.Compact(all), ", ")
}

func TestAViolationIsNewOnlyIfTheBaseLacksIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sometimes := func(q *buggy) { q.extra += float64(random.IntN(2)) }
	for name, c := range map[string]struct {
		target, base target.Target
		want         string
	}{
		"unchanged":                            {with(miscount, nil), with(miscount, nil), "pass; base too: delete"},
		"unchanged, and flaky":                 {with(sometimes, nil), with(sometimes, nil), "pass; base too: delete"},
		"a new bug with the same id":           {with(miscount, miscount), with(miscount, nil), "fail; base too: delete, new: activate"},
		"a bug that is worse than in the base": {with(func(q *buggy) { q.extra += 2 }, nil), with(miscount, nil), "fail; new: delete"},
		"a fix":                                {with(miscount, nil), with(miscount, miscount), "pass; base only: activate, base too: delete"},
		"a crash in another function":          {with(crashThere, nil), with(crashHere, nil), "fail; base only: delete, new: delete"},
	} {
		if r := compare(t, c.target, c.base); outcome(r) != c.want {
			t.Errorf("%s: got %q, want %q\n%s", name, outcome(r), c.want, r.Text(true))
		}
	}
}

func TestANewBugIsNotHiddenByABugOfTheBase(t *testing.T) {
	r := compare(t, with(miscount, miscount), with(miscount, nil), "add a gates; delete a; add b; pop; fail b fit; activate b")
	if outcome(r) != "fail; base too: delete, new: activate" {
		t.Error(r.Text(true))
	}
}

// worseAfterActivation miscounts a delete by one, or by two if any pod was activated before.
func worseAfterActivation() target.Target {
	return with(func(q *buggy) { q.extra += 1 + q.memory }, func(q *buggy) { q.memory = 1 })
}

func TestABugThatIsWorseThanInTheBaseOnSomeTracesIsNew(t *testing.T) {
	r := compare(t, worseAfterActivation(), with(miscount, nil), "add a gates; delete a", "add a gates; activate a; delete a")
	if outcome(r) != "fail; base too: delete, new: delete" {
		t.Error(r.Text(true))
	}
}

func TestWithABaseAKnownFindingAcceptsOnlyWhatTheBaseHas(t *testing.T) {
	ours, theirs := local(t, worseAfterActivation()), local(t, with(miscount, nil))
	s, err := session.New(ours.Runner.Info, session.Options{Known: knownFile(t, "finding "+gaugeID+"; add a gates; delete a"), NoCorpus: true})
	if err != nil {
		t.Fatal(err)
	}
	pair := session.Pair{Target: ours, Base: theirs}
	err = errors.Join(s.CompareWith("base", theirs.Runner.Info, nil), s.Begin(t.Context(), pair),
		s.Try(t.Context(), pair, parse(t, "add a gates; activate a; delete a")))
	if r := s.Report("t"); err != nil || outcome(r) != "fail; known: delete, new: delete" {
		t.Error(err, r.Text(true))
	}
}

func TestAViolationWhoseTraceTheBaseCannotFinish(t *testing.T) {
	// The base crashes at the activation, and so never reaches the delete. The shrunk trace has no activation, so the base can run it.
	const steps = "add a gates; activate a; delete a"
	r := compare(t, with(miscount, nil), with(miscount, crashHere), steps)
	if outcome(r) != "pass; base only: activate, base too: delete" || r.BaseUndecided != 1 {
		t.Error(r.Text(true))
	}
	if r := compare(t, with(miscount, nil), with(nil, crashHere), steps); outcome(r) != "fail; base only: activate, new: delete" {
		t.Error(r.Text(true))
	}
	// This base does not support activate at all, so the finding stays undecided however far it is shrunk.
	type basic struct{ target.Queue }
	lacking := faulty.Wrap(func(q faulty.Correct) target.Queue { return basic{q} })
	r = compare(t, with(nil, miscount), lacking, "add a; activate a")
	if outcome(r) != "inconclusive; undecided: activate" || !strings.Contains(r.Text(false), "For 1 violation, the base could not run") {
		t.Error(r.Text(true))
	}
	if r := compare(t, impl.Target(), lacking); r.Verdict != report.Pass {
		t.Error(r.Text(true))
	}
}
