package driver

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/trace"
)

// expect remembers the first claim that does not hold. It becomes a violation only if no rule fires.
func (r *run) expect(step trace.Step) {
	r.seen = r.observe()
	for _, claim := range step.Expectations {
		r.result.Tally.Checked[rules.Expect]++
		got := claim
		if got.Want = r.read(claim); got != claim && r.unmet == nil {
			v := r.complete(Violation{ID: rules.Expect.ID("unmet"), About: "expect", Want: claim.String(), Got: got.String()})
			r.unmet = &v
		}
	}
}

// read returns what the target shows for a claim's subject.
func (r *run) read(claim trace.Expectation) string {
	var found []string
	add := func(matches bool, value string) {
		if matches {
			found = append(found, value)
		}
	}
	switch claim.Subject {
	case trace.PodPlace:
		return r.seen.place(claim.Name).String()
	case trace.PendingGauge:
		for _, reading := range r.seen.pending {
			add(reading.Pool.String() == claim.Name && !slices.Contains(found, number(reading.Value)), number(reading.Value))
		}
		// A pool that the target has no gauge for holds no pods.
		add(len(found) == 0, "0")
	case trace.PluginGauge:
		for plugin := range trace.Cast.All() {
			add(plugin.String() == claim.Name, number(r.seen.rejected[plugin]))
		}
	case trace.NominatedPods:
		for _, n := range r.seen.nominees {
			add(n.node == claim.Name, n.pod)
		}
	case trace.PublishedPods:
		for _, pod := range r.cluster.pods() {
			add(pod.Spec.NodeName == "" && pod.Status.NominatedNodeName == claim.Name, pod.Name)
		}
	case trace.AssumedPods:
		for _, member := range r.seen.members {
			add(member.Place == trace.Assumed && member.Node == claim.Name, member.Name)
		}
	}
	slices.Sort(found)
	return strings.Join(found, ",")
}
