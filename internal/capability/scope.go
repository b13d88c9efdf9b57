package capability

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/usertext"
	"github.com/queueconform/queueconform/trace"
)

// Scope is what a run fixes, and what it explores.
type Scope struct {
	// Settings maps each fixed setting to its value. The others vary from trace to trace.
	Settings map[string]string
	// Features are the fixed feature gates. The others keep their defaults, unless AllFeatures varies them.
	Features    trace.Features
	AllFeatures bool
	// Scheduler is the KubeSchedulerConfiguration, as JSON, for a target that takes its profile from one.
	Scheduler string
	// Concurrent turns on steps that run at once.
	Concurrent bool
	// Invariants holds the target only to what any sound queue does, whatever its policy.
	Invariants bool
	// Without names the kinds of step that are never taken, and Skip the rules that are never reported.
	Without Without
	Skip    []string
}

// Without names kinds of step.
type Without []string

// Has reports whether a kind of step is left out.
func (w Without) Has(op trace.Op) bool { return slices.Contains(w, op.String()) }

// Excludes returns the name by which a step is left out, or "". One of the target's own also goes by its own name.
func (w Without) Excludes(step *trace.Step) string {
	switch {
	case w.Has(step.Op):
		return step.Op.String()
	case len(step.Words) > 0 && slices.Contains(w, step.Words[0]):
		return step.Words[0]
	default:
		return ""
	}
}

// Lacks explains why a trace cannot run without these steps, or returns "".
func (w Without) Lacks(t trace.Trace) string {
	for i := range t.Steps {
		if name := w.Excludes(&t.Steps[i]); name != "" {
			return "the run is without " + name
		}
	}
	return ""
}

// StepNames returns the names of the steps that a run on the target can leave out.
func (p Info) StepNames() (names []string) {
	for _, op := range trace.Ops() {
		names = append(names, op.String())
	}
	return append(names, p.Custom.names()...)
}

// Fix overrides the settings that the scope fixes. It fails if one is invalid.
func (s Scope) Fix(settings trace.Settings) (trace.Settings, error) {
	for key, value := range s.Settings {
		if err := settings.Set(key, value); err != nil {
			return settings, err
		}
	}
	return settings, nil
}

// Check reports what the scope asks for and the target cannot give, and any name that is of no step or rule.
func (s Scope) Check(p Info, rules []string) error {
	if err := cmp.Or(allAmong("step", s.Without, p.StepNames()), allAmong("rule", s.Skip, rules)); err != nil {
		return err
	}
	if p.System != nil && (s.Invariants || s.Without.Has(trace.Do)) {
		return errors.New("this target is a whole system, so it takes neither --invariants nor --without do")
	}
	if s.Without.Has(trace.Add) {
		return errors.New("a run cannot be without add, since every trace needs a pod")
	}
	for _, feature := range slices.Sorted(maps.Keys(s.Features)) {
		gate, ok := p.Features[feature]
		if !ok {
			var known []string
			for _, name := range slices.Sorted(maps.Keys(p.Features)) {
				known = append(known, string(name))
			}
			return usertext.Unknown("feature gate", string(feature), known)
		}
		if gate.Locked && gate.Default != s.Features[feature] {
			return fmt.Errorf("feature gate %s is locked to %t", feature, gate.Default)
		}
	}
	if widest := s.Choose(p, func(trace.Feature) bool { return true }); s.Features[trace.CompositeGroups] && !widest[trace.GenericWorkload] {
		return fmt.Errorf("feature gate %s needs %s=true", trace.CompositeGroups, trace.GenericWorkload)
	}
	settings, err := s.Fix(trace.DefaultSettings())
	if lack := p.Capabilities.Lacks(SettingsNeed(settings)); err == nil && lack != "" {
		return fmt.Errorf("the backoff settings must be whole seconds: %s", lack)
	}
	return err
}

func allAmong(kind string, names, valid []string) error {
	for _, name := range names {
		if !slices.Contains(valid, name) {
			return usertext.Unknown(kind, name, valid)
		}
	}
	return nil
}

// Flags spells the scope as the flags of conform, in an order of its own.
func (s Scope) Flags() []string {
	flags := []string{}
	for key, value := range s.Settings {
		if d, err := time.ParseDuration(value); err == nil {
			value = d.String()
		}
		flags = append(flags, "--set="+key+"="+value)
	}
	for feature, on := range s.Features {
		flags = append(flags, fmt.Sprintf("--feature-gates=%s=%t", feature, on))
	}
	if s.Scheduler != "" {
		flags = append(flags, fmt.Sprintf("--config=%.4x", sha256.Sum256([]byte(s.Scheduler))))
	}
	if s.AllFeatures {
		flags = append(flags, "--all-features")
	}
	if s.Concurrent {
		flags = append(flags, "--race")
	}
	slices.Sort(flags)
	return append(flags, s.OmissionFlags()...)
}

// OmissionFlags spells Invariants, Without and Skip, which a saved trace cannot hold.
func (s Scope) OmissionFlags() (flags []string) {
	add := func(flag string, names []string) {
		if len(names) > 0 {
			flags = append(flags, flag+strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ","))
		}
	}
	if s.Invariants {
		flags = append(flags, "--invariants")
	}
	add("--without=", s.Without)
	add("--skip=", s.Skip)
	return flags
}

// ReplayFlags returns the flags that can change whether a saved trace fails, since the trace cannot hold them.
func (s Scope) ReplayFlags() []string {
	return ReplayFlagsAmong(s.Flags())
}

// ReplayFlagsAmong picks them from the flags of a scope.
func ReplayFlagsAmong(flags []string) (picked []string) {
	for _, flag := range flags {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "--config", "--invariants", "--without":
			picked = append(picked, flag)
		case "--feature-gates":
			if gate, _, _ := strings.Cut(value, "="); !slices.Contains(trace.KnownFeatures(), trace.Feature(gate)) {
				picked = append(picked, flag)
			}
		}
	}
	return picked
}

// Keeps reports whether a variant of a trace leaves alone the settings and feature gates that the scope fixes.
func (s Scope) Keeps(original, variant trace.Trace) bool {
	for feature := range s.Features {
		if variant.Features[feature] != original.Features[feature] {
			return false
		}
	}
	wasFixed, _ := s.Fix(original.Settings)
	isFixed, _ := s.Fix(variant.Settings)
	// A file may have settings of its own, and those are free to change.
	return wasFixed != original.Settings || isFixed == variant.Settings
}

// LacksInterface reports whether the adapter lacks an interface that some capabilities need.
func (p Info) LacksInterface(needs Set) bool {
	for bit, d := range definitions {
		if d.name != "" && needs&^p.Capabilities&(1<<bit) != 0 {
			return true
		}
	}
	return false
}

// Varies reports whether the run tries a feature gate both ways.
func (s Scope) Varies(p Info, feature trace.Feature) bool {
	_, fixed := s.Features[feature]
	return s.AllFeatures && !fixed && p.Variable(feature)
}

// Choose returns the known feature gates of one trace. It asks flip about those that vary.
func (s Scope) Choose(p Info, flip func(trace.Feature) bool) trace.Features {
	features := p.Defaults()
	for _, feature := range trace.KnownFeatures() {
		if on, fixed := s.Features[feature]; fixed {
			features[feature] = on
		} else if s.Varies(p, feature) {
			features[feature] = flip(feature)
		}
	}
	return features
}

// Covers reports whether the run could have generated a trace with t's features and concurrency.
func (s Scope) Covers(p Info, t trace.Trace) bool {
	chosen := s.Choose(p, func(feature trace.Feature) bool { return t.Features[feature] })
	for feature, on := range t.Features {
		if chosen[feature] != on {
			return false
		}
	}
	return s.Concurrent || !t.Concurrent()
}

// BeyondInvariants explains why a rule or a trace is skipped where the invariants alone hold.
const BeyondInvariants = "the run checks only the invariants"

// Allows returns the capabilities that a trace with some feature gates may use.
func (s Scope) Allows(p Info, features trace.Features) Set {
	can := p.With(features)
	if !s.Concurrent {
		can &^= Concurrency
	}
	if can.Has(Concurrency) && !can.Has(MixedGroups) {
		can &^= Groups // The end of a whole group is many calls, which no order of steps would explain.
	}
	if s.Invariants {
		can &= PolicyFree
	}
	return can
}

// Lacks explains why the run cannot use some capabilities, or returns "".
func (s Scope) Lacks(p Info, needs Set) string {
	enabling := p.Enabling(needs)
	widest := s.Choose(p, func(feature trace.Feature) bool { return enabling[feature] })
	switch lack := p.Capabilities.Lacks(needs); {
	case s.Invariants && !PolicyFree.Has(needs):
		return BeyondInvariants
	case needs.Has(Concurrency) && !s.Concurrent:
		return "steps run at once only with --race"
	default:
		return cmp.Or(lack, p.Hinders(widest, needs))
	}
}
