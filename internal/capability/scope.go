package capability

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/usertext"
	"github.com/queueconform/queueconform/trace"
)

// Scope holds the options of a run that decide which traces it generates and which rules it checks.
type Scope struct {
	// Settings maps the name of each limited setting to its value or range. A setting that is not fixed varies from trace to trace.
	Settings map[string]string
	// Features holds the fixed feature gates. The rest keep their defaults or, with AllFeatures, vary from trace to trace.
	Features    trace.Features
	AllFeatures bool
	// Scheduler is the KubeSchedulerConfiguration, as JSON, for a target that takes its profile from one.
	Scheduler string
	// Objects is the text of the file of --objects.
	Objects string
	// Concurrent allows traces to have batches.
	Concurrent bool
	// Invariants checks the target only against the invariants, and not against the full contract.
	Invariants bool
	// Without names the types of step that are never taken. Skip names the rules that are never reported.
	Without Without
	Skip    []string
}

// Without holds the names of the types of step that a run leaves out. A name such as "fail:error" leaves out only one option.
type Without []string

// Has reports whether a type of step is left out.
func (w Without) Has(op trace.Op) bool { return slices.Contains(w, op.String()) }

// Excludes returns the name in w that excludes a step, or "". A custom step is excluded by "do" or by its own name.
func (w Without) Excludes(step *trace.Step) string {
	switch {
	case w.Has(step.Op):
		return step.Op.String()
	case len(step.Words) > 0 && slices.Contains(w, step.Words[0]):
		return step.Words[0]
	}
	for _, name := range w {
		kind, option, _ := strings.Cut(name, ":")
		if len(step.Words) > 0 && kind == step.Words[0] {
			kind, option = step.Op.String(), name
		}
		if option != "" && kind == step.Op.String() && slices.Contains(step.Options(), option) {
			return name
		}
	}
	return ""
}

func (w Without) check(info Info) error {
	for _, name := range w {
		kind, option, hasOption := strings.Cut(name, ":")
		if err := allAmong("step", []string{kind}, info.StepNames()); err != nil {
			return err
		}
		if err := allAmong("option of "+kind, []string{option}, info.optionsOf(kind)); hasOption && err != nil {
			return err
		}
	}
	return nil
}

// Lacks returns the reason for skipping a trace that has an excluded step, or "" if the trace has none.
func (w Without) Lacks(t trace.Trace) string {
	for i := range t.Steps {
		if name := w.Excludes(&t.Steps[i]); name != "" {
			return "the run is without " + name
		}
	}
	return ""
}

// ApplySettings returns settings with the scope's fixed values and ranges applied. It fails if one of them is invalid.
func (s Scope) ApplySettings(settings trace.Settings) (trace.Settings, error) {
	for key, value := range s.Settings {
		if err := settings.Limit(key, value); err != nil {
			return settings, err
		}
	}
	return settings, nil
}

// Check returns an error if the scope asks for something that the target cannot do, or names an unknown step or rule.
func (s Scope) Check(info Info, rules []string) error {
	if err := cmp.Or(s.Without.check(info), allAmong("rule", s.Skip, rules)); err != nil {
		return err
	}
	if info.System != nil && (s.Invariants || s.Without.Has(trace.Do)) {
		return errors.New("this target is a whole system, so --invariants and --without do cannot be used with it")
	}
	if s.Without.Has(trace.Add) {
		return errors.New("--without cannot leave out add, because every trace needs a pod")
	}
	for _, feature := range slices.Sorted(maps.Keys(s.Features)) {
		featureGate, ok := info.Features[feature]
		if !ok {
			var known []string
			for _, name := range slices.Sorted(maps.Keys(info.Features)) {
				known = append(known, string(name))
			}
			return usertext.Unknown("feature gate", string(feature), known)
		}
		if featureGate.Locked && featureGate.Default != s.Features[feature] {
			return fmt.Errorf("feature gate %s is locked to %t", feature, featureGate.Default)
		}
	}
	if widest := s.Choose(info, func(trace.Feature) bool { return true }); s.Features[trace.CompositeGroups] && !widest[trace.GenericWorkload] {
		return fmt.Errorf("feature gate %s needs %s=true", trace.CompositeGroups, trace.GenericWorkload)
	}
	// The two extremes bring out both ends of each range.
	for _, extreme := range []time.Duration{0, 1000 * time.Hour} {
		settings, err := s.ApplySettings(trace.Settings{InitialBackoff: extreme, MaxBackoff: extreme})
		if err != nil {
			return err
		}
		if lack := info.Capabilities.Lacks(SettingsNeed(settings)); lack != "" {
			return fmt.Errorf("the backoff settings must be whole seconds: %s", lack)
		}
	}
	return nil
}

func allAmong(what string, names, valid []string) error {
	for _, name := range names {
		if !slices.Contains(valid, name) {
			return usertext.Unknown(what, name, valid)
		}
	}
	return nil
}

// Keeps reports whether a modified trace agrees with the original on the settings and feature gates that the scope fixes.
func (s Scope) Keeps(original, modified trace.Trace) bool {
	for feature := range s.Features {
		if modified.Features[feature] != original.Features[feature] {
			return false
		}
	}
	wasFixed, _ := s.ApplySettings(original.Settings)
	isFixed, _ := s.ApplySettings(modified.Settings)
	// If the original already differs from the fixed settings, as a trace file may, then its settings are free to change.
	return wasFixed != original.Settings || isFixed == modified.Settings
}

// varies reports whether the run tries a feature gate both on and off.
func (s Scope) varies(info Info, feature trace.Feature) bool {
	_, fixed := s.Features[feature]
	return s.AllFeatures && !fixed && info.Variable(feature)
}

// Choose returns the values of the feature gates for one trace. It calls flip for each feature gate that the run varies.
func (s Scope) Choose(info Info, flip func(trace.Feature) bool) trace.Features {
	features := info.Defaults()
	for _, feature := range trace.KnownFeatures() {
		if on, fixed := s.Features[feature]; fixed {
			features[feature] = on
		} else if s.varies(info, feature) {
			features[feature] = flip(feature)
		}
	}
	return features
}

// Covers reports whether a trace is within the scope, as far as feature gates and concurrency go.
func (s Scope) Covers(info Info, t trace.Trace) bool {
	chosen := s.Choose(info, func(feature trace.Feature) bool { return t.Features[feature] })
	for feature, on := range t.Features {
		if chosen[feature] != on {
			return false
		}
	}
	return s.Concurrent || !t.Concurrent()
}

// BeyondInvariants is the reason given for skipping a rule or a trace that needs the full contract.
const BeyondInvariants = "the run checks only the invariants"

// Allows returns the capabilities that a trace may use, given the values of its feature gates.
func (s Scope) Allows(info Info, features trace.Features) Set {
	can := info.capabilitiesWith(features)
	if !s.Concurrent {
		can &^= Concurrency
	}
	if can.Has(Concurrency) && !can.Has(MixedGroups) {
		can &^= Groups // Ending such a group takes many calls, so a batch could interleave in ways that match no order of its steps.
	}
	if s.Invariants {
		can &= UnderInvariants
	}
	return can
}

// Lacks returns the reason why the run cannot use the capabilities in needs, or "" if it can.
func (s Scope) Lacks(info Info, needs Set) string {
	enabling := info.Enabling(needs)
	widest := s.Choose(info, func(feature trace.Feature) bool { return enabling[feature] })
	switch lack := info.Capabilities.Lacks(needs); {
	case s.Invariants && !UnderInvariants.Has(needs):
		return BeyondInvariants
	case needs.Has(Concurrency) && !s.Concurrent:
		return "concurrent steps need --race"
	default:
		return cmp.Or(lack, info.DisabledBy(widest, needs))
	}
}
