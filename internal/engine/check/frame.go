package check

import (
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Frame returns the pods and the gauges, as the model has them and as the target last showed them.
func (j *Judge) Frame() finding.Frame {
	return finding.Frame{Pods: j.podValues(), Gauges: j.gaugeValues()}
}

func (j *Judge) podValues() (values []finding.Value) {
	m, listing := j.pass.Model, j.pass.After.Listing
	var names []string
	for _, pod := range m.Pods(nil) {
		names = append(names, pod.Name)
	}
	for _, member := range listing {
		names = append(names, member.Name)
	}
	slices.Sort(names)
	attempts := m.Attempts()
	for _, name := range slices.Compact(names) {
		want := m.Pod(name).Places
		v := finding.Value{Name: name, Model: wanted(want)}
		if j.can.Has(profile.Listing) {
			entries, place := listing.Of(name), listing.Find(name).Place
			orphan := place == trace.InFlight && want.Has(trace.Gone) && slices.Contains(attempts, name)
			v.Real = placesOf(entries)
			repeats := j.invariants && !j.pass.ledger().Strict() && m.Pod(name).Place != trace.Gone && len(entries) > 1
			v.Wrong = !repeats && (len(entries)-entries.InFlight() > 1 || !want.Has(place) && !orphan)
		}
		values = append(values, v)
	}
	return values
}

func (j *Judge) gaugeValues() (values []finding.Value) {
	want, seen := j.pass.Model.Gauges(), j.pass.After
	add := func(name string, n model.Range, got float64) {
		values = append(values, finding.Value{Name: name, Model: n.String(), Real: number(got), Wrong: got < float64(n.Min) || got > float64(n.Max)})
	}
	census{&want.Pending, j.pass.census.counted}.compare(seen, func(reading target.Reading, n model.Range) { add(pendingName(reading), n, reading.Value) })
	if j.can.Has(profile.PluginGauge) {
		for plugin := range trace.Cast.All() {
			add(pluginName(plugin), want.Plugin[plugin], seen.Rejected[plugin])
		}
	}
	return values
}

// detailed gives each violation a diff of the values that are wrong, if detail was asked for.
func (j *Judge) detailed(violations []finding.Violation, values func() []finding.Value) []finding.Violation {
	for i := 0; j.detail && i < len(violations); i++ {
		violations[i].Details = diff(values())
	}
	return violations
}

func diff(values []finding.Value) string {
	want, got := map[string]string{}, map[string]string{}
	for _, v := range values {
		if v.Wrong {
			want[v.Name], got[v.Name] = v.Model, v.Real
		}
	}
	return diffText(cmp.Diff(want, got))
}

func diffText(text string) string {
	if text == "" {
		return ""
	}
	// go-cmp varies its spaces at random, and reports should not.
	return "(-want +got)\n" + strings.ReplaceAll(text, "\u00a0", " ")
}
