package user

import (
	"errors"
	"io/fs"
	"slices"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/queueconform/queueconform"
	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/impl"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/trace"
)

// all joins options without naming the internal type that they take.
func all[O ~func(*T), T any](options ...O) O {
	return func(t *T) {
		for _, option := range options {
			option(t)
		}
	}
}

func TestLibraryDrawsTraces(t *testing.T) {
	option := all(props.Set("max-backoff", "5s"), props.Feature(trace.PopFromBackoff, false), props.AllFeatures(), props.Concurrent())
	traces := props.Traces(t, Target(), option)
	rapid.Check(t, func(t *rapid.T) {
		tr := traces.Draw(t, "trace")
		if tr.Settings.MaxBackoff != 5*time.Second || tr.Features[trace.PopFromBackoff] {
			t.Fatalf("the options were not heeded:\n%s", tr)
		}
	})
}

func TestLibraryDrivesTheModel(t *testing.T) {
	m := model.New(trace.DefaultSettings(), nil, model.Traits{TieBreak: model.ByStamp})
	m.Play(trace.Step{Op: trace.Add, Pod: "a"})
	if !m.Poppable() {
		t.Fatal("a cannot be popped")
	}
	m.Apply(trace.Step{Op: trace.Pop})
	if objection := m.Popped([]model.Version{{Name: "a", Generation: 1}}); objection != nil || !slices.Equal(m.Attempts(), []string{"a"}) {
		t.Fatalf("objection %v, attempts %v", objection, m.Attempts())
	}
	m.Apply(trace.Step{Op: trace.Fail, Pod: "a", Plugins: trace.FitPlugin.Set()})
	m.Advance(model.Tick)
	if m.See("a", trace.Active, 0) || !m.See("a", trace.Unschedulable, 0) {
		t.Errorf("a is %s", m.Pod("a").Places)
	}
	if gauges := m.Gauges(); gauges.Pending(trace.Unschedulable) != (model.Range{Min: 1, Max: 1}) {
		t.Errorf("the gauge is %s", gauges.Pending(trace.Unschedulable))
	}
}

func TestLibraryQueuesAPod(t *testing.T) {
	q, err := impl.New(impl.DefaultOptions())
	if err != nil {
		t.Fatal(err)
	}
	q.Set(&v1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "a", UID: "1"}})
	attempt, err := q.Pop(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := q.Fail(attempt.Pods[0].UID, impl.Failure{}); err != nil || q.Pending(impl.Backoff) != 1 {
		t.Errorf("error %v, pods %v", err, q.List())
	}
	q.Close()
	if _, err := q.Pop(t.Context()); !errors.Is(err, impl.ErrClosed) {
		t.Errorf("a closed queue's pop: %v", err)
	}
}

func TestLibrarySeedsAFuzzerFromTheCorpus(t *testing.T) {
	for name, tr := range corpus.All() {
		if name == "gated-gauge-negative.trace" {
			if got := fuzz.Decode(fuzz.Encode(tr)); got.Len() != tr.Len() {
				t.Errorf("%s became\n%s", name, got)
			}
			return
		}
	}
	t.Error("the trace has left the corpus")
}

func TestLibraryCarriesItsSources(t *testing.T) {
	if entries, err := fs.ReadDir(queueconform.Sources, "."); len(entries) == 0 {
		t.Errorf("no sources: %v", err)
	}
}
