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

// Snapshot is the state of the model and the target after a step. Formatting is left to Frame, which few snapshots need.
type Snapshot struct {
	pods     []model.Pod
	attempts []string
	listing  observation.Listing
	// listed is true if the target has a listing. duplicatesAllowed is true if it may hold a pod more than once.
	listed, duplicatesAllowed bool
	gauges                    []Value
	// places is the only field that is set for a whole system.
	places []Value
}

// Snapshot returns the pods and the gauges, as the model has them and as the target last showed them.
func (c *Checker) Snapshot() Snapshot {
	p := &c.pass
	s := Snapshot{
		pods: p.model.AppendPods(make([]model.Pod, 0, len(p.pods))), attempts: p.model.Attempts(), listing: p.after.Listing,
		listed: c.can.Has(capability.Listing), duplicatesAllowed: p.model.AllowsDuplicates(), gauges: c.gaugeValues(),
	}
	if len(s.listing) == len(s.pods) && !p.diverged {
		return s
	}
	// The target may list a pod that the model does not.
	for _, member := range s.listing {
		if pod := p.model.Pod(member.Name); pod.Place == trace.Gone {
			s.pods = append(s.pods, pod)
		}
	}
	return s
}

// SystemSnapshot is [Checker.Snapshot] for a whole system.
func (c *Checker) SystemSnapshot() Snapshot { return Snapshot{places: c.places} }

// Len returns the approximate number of pods in the snapshot.
func (s Snapshot) Len() int { return len(s.pods) }

// Frame formats the snapshot for a report.
func (s Snapshot) Frame() Frame { return Frame{Pods: s.podValues(), Gauges: s.gauges} }

func (s Snapshot) podValues() []Value {
	values := s.places
	pods := slices.SortedFunc(slices.Values(s.pods), func(a, b model.Pod) int { return strings.Compare(a.Name, b.Name) })
	for _, pod := range slices.CompactFunc(pods, func(a, b model.Pod) bool { return a.Name == b.Name }) {
		v := Value{Name: pod.Name, Model: formatPlaces(pod.Places)}
		if s.listed {
			v.Real, v.Wrong = formatListed(s.listing.Of(pod.Name)), s.misplaced(pod)
		}
		values = append(values, v)
	}
	return values
}

func (s Snapshot) misplaced(pod model.Pod) bool {
	entries, place := s.listing.Of(pod.Name), s.listing.Find(pod.Name).Place
	if s.duplicatesAllowed && len(entries) > 1 && pod.Place != trace.Gone {
		return false
	}
	orphan := place == trace.InFlight && pod.Places.Has(trace.Gone) && slices.Contains(s.attempts, pod.Name)
	return len(entries)-entries.InFlight() > 1 || !pod.Places.Has(place) && !orphan
}

func (c *Checker) podValues() []Value { return c.Snapshot().podValues() }

func (c *Checker) gaugeValues() (values []Value) {
	want, seen := c.pass.model.Gauges(), c.pass.after
	add := func(name string, n model.Range, got float64) {
		values = append(values, Value{Name: name, Model: n.String(), Real: formatNumber(got), Wrong: got < float64(n.Min) || got > float64(n.Max)})
	}
	poolCounts{&want.Pools, c.pass.pools.counted}.compare(seen, func(reading target.Reading, n model.Range) { add(pendingName(reading), n, reading.Value) })
	if c.can.Has(capability.PluginGauge) {
		for plugin := range trace.FakePlugins.All() {
			add(pluginName(plugin), want.Plugins[plugin], seen.Rejected[plugin])
		}
	}
	return values
}

// withDiffs fills in the Details of each violation with a list of the wrong values, if the checker was asked for detail.
func (c *Checker) withDiffs(violations []Violation, values func() []Value) []Violation {
	for i := 0; c.pass.detail && i < len(violations); i++ {
		if violations[i].Details == "" {
			violations[i].Details = diff(values())
		}
	}
	return violations
}

// diff returns a line for each value that is wrong.
func diff(values []Value) string {
	var lines []string
	for _, v := range values {
		if v.Wrong {
			lines = append(lines, v.Name+": want "+v.Model+", got "+v.Real)
		}
	}
	return strings.Join(lines, "\n")
}

// Frame shows the model and the target side by side, after a step or a batch. It is part of the JSON report.
type Frame struct {
	// Omitted counts the steps just before this frame that have no frame. A long trace keeps only some of its frames.
	Omitted int      `json:"omitted,omitempty"`
	Steps   []string `json:"steps"`
	// Turns says how the steps of a batch interleaved.
	Turns []string `json:"turns,omitempty"`
	// Drain is true if the steps belong to the drain.
	Drain  bool    `json:"drain,omitempty"`
	Pods   []Value `json:"pods"`
	Gauges []Value `json:"gauges"`
	// Broke holds the ids of the violations that these steps caused.
	Broke []string `json:"broke,omitempty"`
}

// Value is the place of a pod or the reading of a gauge, in the model and in the target.
type Value struct {
	Name  string `json:"name"`
	Model string `json:"model"`
	// Real is the target's value. It is empty if the target cannot show it.
	Real  string `json:"real"`
	Wrong bool   `json:"wrong,omitempty"`
}
