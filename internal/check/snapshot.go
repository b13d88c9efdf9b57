package check

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Snapshot is the model and the target after a step. It is cheap, since a long trace makes few of them into frames.
type Snapshot struct {
	pods     []model.Pod
	attempts []string
	listing  observation.Listing
	// listed says that the target has a listing, and repeats that it may hold a pod more than once.
	listed, repeats bool
	gauges          []Value
	// places is all that a whole system has.
	places []Value
}

// Snapshot returns the pods and the gauges, as the model has them and as the target last showed them.
func (c *Checker) Snapshot() Snapshot {
	p := &c.pass
	s := Snapshot{
		pods: p.Model.AppendPods(make([]model.Pod, 0, len(p.Pods))), attempts: p.Model.Attempts(), listing: p.After.Listing,
		listed: c.can.Has(capability.Listing), repeats: p.Model.AllowsDuplicates(), gauges: c.gaugeValues(),
	}
	if len(s.listing) == len(s.pods) && !p.Diverged {
		return s
	}
	// The target may list a pod that the model does not.
	for _, member := range s.listing {
		if pod := p.Model.Pod(member.Name); pod.Place == trace.Gone {
			s.pods = append(s.pods, pod)
		}
	}
	return s
}

// SystemSnapshot is [Checker.Snapshot] for a whole system.
func (c *Checker) SystemSnapshot() Snapshot { return Snapshot{places: c.places} }

// Len returns about how many pods it holds.
func (s Snapshot) Len() int { return len(s.pods) }

// Frame spells the snapshot out.
func (s Snapshot) Frame() Frame { return Frame{Pods: s.podValues(), Gauges: s.gauges} }

func (s Snapshot) podValues() []Value {
	values := s.places
	pods := slices.SortedFunc(slices.Values(s.pods), func(a, b model.Pod) int { return strings.Compare(a.Name, b.Name) })
	for _, pod := range slices.CompactFunc(pods, func(a, b model.Pod) bool { return a.Name == b.Name }) {
		v := Value{Name: pod.Name, Model: wanted(pod.Places)}
		if s.listed {
			v.Real, v.Wrong = placesOf(s.listing.Of(pod.Name)), s.misplaced(pod)
		}
		values = append(values, v)
	}
	return values
}

func (s Snapshot) misplaced(pod model.Pod) bool {
	entries, place := s.listing.Of(pod.Name), s.listing.Find(pod.Name).Place
	if s.repeats && len(entries) > 1 && pod.Place != trace.Gone {
		return false
	}
	orphan := place == trace.InFlight && pod.Places.Has(trace.Gone) && slices.Contains(s.attempts, pod.Name)
	return len(entries)-entries.InFlight() > 1 || !pod.Places.Has(place) && !orphan
}

func (c *Checker) podValues() []Value { return c.Snapshot().podValues() }

func (c *Checker) gaugeValues() (values []Value) {
	want, seen := c.pass.Model.Gauges(), c.pass.After
	add := func(name string, n model.Range, got float64) {
		values = append(values, Value{Name: name, Model: n.String(), Real: number(got), Wrong: got < float64(n.Min) || got > float64(n.Max)})
	}
	census{&want.Pools, c.pass.census.counted}.compare(seen, func(reading target.Reading, n model.Range) { add(pendingName(reading), n, reading.Value) })
	if c.can.Has(capability.PluginGauge) {
		for plugin := range trace.FakePlugins.All() {
			add(pluginName(plugin), want.Plugins[plugin], seen.Rejected[plugin])
		}
	}
	return values
}

// detailed gives each violation a diff of the values that are wrong, if detail was asked for.
func (c *Checker) detailed(violations []Violation, values func() []Value) []Violation {
	for i := 0; c.pass.Detail && i < len(violations); i++ {
		if violations[i].Details == "" {
			violations[i].Details = diff(values())
		}
	}
	return violations
}

// diff lists every value that is wrong.
func diff(values []Value) string {
	var lines []string
	for _, v := range values {
		if v.Wrong {
			lines = append(lines, v.Name+": want "+v.Model+", got "+v.Real)
		}
	}
	return strings.Join(lines, "\n")
}
