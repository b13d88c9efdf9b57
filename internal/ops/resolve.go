package ops

import (
	"fmt"
	"maps"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// TraceNeeds returns the capabilities that a trace needs.
func TraceNeeds(t trace.Trace) capability.Set {
	needs := capability.SettingsNeed(t.Settings)
	for i := range t.Steps {
		needs |= Needs(&t.Steps[i])
	}
	return needs
}

// Resolve returns the feature gates that a trace runs with. The trace's own values come first, then the run's fixed values, then
// the target's defaults. If the target cannot run the trace, lack gives the reason.
func Resolve(p capability.Info, t trace.Trace, fixed trace.Features) (features trace.Features, lack string) {
	needs := TraceNeeds(t)
	if p.System != nil {
		calls := t
		calls.Steps = slices.DeleteFunc(slices.Clone(t.Steps), func(step trace.Step) bool { return step.Op == trace.Expect })
		needs = TraceNeeds(calls)
	}
	if lack := p.Capabilities.Lacks(needs); lack != "" {
		return nil, lack
	}
	if lack := p.Capabilities.Lacks(capability.MixedGroups); lack != "" && needs.Has(capability.Groups|capability.Concurrency) {
		return nil, "a trace cannot have both groups and concurrent steps, because " + lack
	}
	for i := range t.Steps {
		if op := t.Steps[i].Op; !p.Takes(op) {
			return nil, fmt.Sprintf("the target is a whole system, which accepts only do, advance and expect steps, not %s", op)
		}
		if step := &t.Steps[i]; step.Op == trace.Do && p.Custom.Find(step.Words) < 0 {
			return nil, p.Custom.Lacks(step.Words)
		}
		if lack := systemLacks(&t.Steps[i]); lack != "" && p.System != nil {
			return nil, lack
		}
	}
	features = p.Defaults()
	maps.Copy(features, p.Enabling(needs))
	maps.Copy(features, fixed)
	for feature, on := range t.Features {
		switch featureGate, ok := p.Features[feature]; {
		case !ok && on:
			return nil, fmt.Sprintf("the target has no feature gate %s", feature)
		case featureGate.Locked && featureGate.Default != on:
			return nil, fmt.Sprintf("the target's feature gate %s is locked to %t", feature, featureGate.Default)
		case ok:
			features[feature] = on
		}
	}
	if lack := p.DisabledBy(features, needs); lack != "" {
		return nil, lack
	}
	if features[trace.CompositeGroups] && !features[trace.GenericWorkload] {
		features[trace.CompositeGroups] = false
	}
	if exceedsInFlightLimit(p, t, features) {
		return nil, fmt.Sprintf("the target declares an InFlightLimit of %d", p.Traits.InFlightLimit)
	}
	return features, ""
}

// exceedsInFlightLimit reports whether a trace has expect lines, and opens more attempts at once than the target allows.
func exceedsInFlightLimit(p capability.Info, t trace.Trace, features trace.Features) bool {
	if p.Traits.InFlightLimit == 0 || t.Len() == len(t.Steps) {
		return false
	}
	unlimited := p.Traits
	unlimited.InFlightLimit = 0
	t.Features = features
	m := capability.ContractModel(t, unlimited)
	for _, step := range t.Steps {
		m.Play(step)
		if len(m.Attempts()) > p.Traits.InFlightLimit {
			return true
		}
	}
	return false
}
