package driver

import (
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Frame is the model and the target side by side, after a step or after several that ran at once.
type Frame struct {
	Steps []string `json:"steps"`
	// Drain marks the steps that end every trace.
	Drain  bool    `json:"drain,omitempty"`
	Pods   []Value `json:"pods"`
	Gauges []Value `json:"gauges"`
	// Broke holds the id of each rule that fired here.
	Broke []string `json:"broke,omitempty"`
}

// Value is the place of a pod, or the reading of a gauge.
type Value struct {
	Name  string `json:"name"`
	Model string `json:"model"`
	// Real is empty where the target does not tell.
	Real  string `json:"real"`
	Wrong bool   `json:"wrong,omitempty"`
}

func (r *run) addFrame(steps []trace.Step) {
	frame := Frame{Drain: len(r.taken) > len(r.trace.Steps), Pods: r.podValues(), Gauges: r.gaugeValues()}
	for _, step := range steps {
		frame.Steps = append(frame.Steps, step.String())
	}
	for _, v := range r.result.Violations[r.framed:] {
		frame.Broke = append(frame.Broke, v.ID)
	}
	if r.unmet != nil && len(r.unmet.Trace.Steps) == len(r.taken) && len(r.result.Violations) == 0 {
		frame.Broke = append(frame.Broke, r.unmet.ID)
	}
	r.framed = len(r.result.Violations)
	r.result.Frames = append(r.result.Frames, frame)
}

func (r *run) podValues() (values []Value) {
	var names []string
	for pod := range r.model.Pods() {
		names = append(names, pod.Name)
	}
	for _, member := range r.seen.members {
		names = append(names, member.Name)
	}
	slices.Sort(names)
	attempts := r.model.Attempts()
	for _, name := range slices.Compact(names) {
		want := r.model.Pod(name).Places
		v := Value{Name: name, Model: want.String()}
		if r.can.Has(profile.Listing) {
			s, place := r.seen.sighting(name), r.seen.place(name)
			orphan := place == trace.InFlight && want.Has(trace.Gone) && slices.Contains(attempts, name)
			v.Real = strings.Join(r.seen.places(name), " and ")
			v.Wrong = s.listed > 1 || !want.Has(place) && !orphan
		}
		values = append(values, v)
	}
	return values
}

func (r *run) gaugeValues() (values []Value) {
	want := r.model.Gauges()
	add := func(name string, n model.Range, got float64) {
		values = append(values, Value{Name: name, Model: n.String(), Real: number(got), Wrong: got < float64(n.Min) || got > float64(n.Max)})
	}
	for _, reading := range r.seen.pending {
		add(pendingName(reading), want.Pending(reading.Pool), reading.Value)
	}
	if r.can.Has(profile.PluginGauge) {
		for plugin := range trace.Cast.All() {
			add(pluginName(plugin), want.Plugin(plugin), r.seen.rejected[plugin])
		}
	}
	return values
}

func (r *run) placesDiff() string { return diff(r.podValues()) }
func (r *run) gaugesDiff() string { return diff(r.gaugeValues()) }

// diff shows the values that are wrong.
func diff(values []Value) string {
	want, got := map[string]string{}, map[string]string{}
	for _, v := range values {
		if v.Wrong {
			want[v.Name], got[v.Name] = v.Model, v.Real
		}
	}
	text := cmp.Diff(want, got)
	if text == "" {
		return ""
	}
	// go-cmp varies its spaces at random, and reports should not.
	return "(-want +got)\n" + strings.ReplaceAll(text, "\u00a0", " ")
}
