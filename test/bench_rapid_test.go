package test_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

// snapshot is what the state machine compares.
type snapshot struct {
	Places  map[string]trace.Place
	Pending map[trace.Place]int
}

// stateMachine is the baseline: a conventional rapid state machine test, with go-cmp after each step. It reuses the suite's model
// and executor, and returns the number of steps that it checked.
func stateMachine(t *testing.T, d *run.Runner) (steps int) {
	header := trace.Trace{Settings: trace.DefaultSettings(), Features: d.Info.Defaults()}
	rapid.Check(t, func(rt *rapid.T) {
		m := model.New(header.Settings, header.Features, model.Traits{})
		steps += test.Drive(t, impl.Target(), header, func(take func(trace.Step) observation.Outcome) {
			actions := map[string]func(*rapid.T){}
			for _, template := range []trace.Step{
				{Op: trace.Add}, {Op: trace.Update, Changes: trace.Label}, {Op: trace.Delete}, {Op: trace.Gate}, {Op: trace.Ungate},
				{Op: trace.Pop}, {Op: trace.Fail, Plugins: trace.AffinityPlugin.Set()}, {Op: trace.Fail}, {Op: trace.Done},
				{Op: trace.Event}, {Op: trace.Activate}, {Op: trace.Advance, Duration: 1500 * time.Millisecond},
			} {
				actions[template.String()] = func(rt *rapid.T) {
					step := template
					if step.Pod = rapid.SampledFrom([]string{"a", "b", "c"}).Draw(rt, "pod"); m.Applies(step) {
						m.Apply(step)
						compare(t, m, step, take(step))
					}
				}
			}
			rt.Repeat(actions)
		})
	})
	return steps
}

func compare(t *testing.T, m *model.Model, step trace.Step, outcome observation.Outcome) {
	if outcome.Pop != nil {
		if mismatch := m.Popped(outcome.Pop.Versions); mismatch != nil {
			t.Error(mismatch)
		}
	}
	m.Advance(step.Duration + model.Tick)
	want := snapshot{map[string]trace.Place{}, map[trace.Place]int{}}
	got := snapshot{map[string]trace.Place{}, map[trace.Place]int{}}
	for _, member := range outcome.After.Listing {
		if member.Place.Queued() {
			got.Places[member.Name] = member.Place
			m.See(member.Name, member.Place, 0)
		}
	}
	for pod := range m.Pods() {
		if pod.Place.Queued() {
			want.Places[pod.Name] = pod.Place
		}
	}
	gauges := m.Gauges()
	for _, reading := range outcome.After.Pending {
		want.Pending[reading.Pool], got.Pending[reading.Pool] = gauges.Pending(reading.Pool).Min, int(reading.Value)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
