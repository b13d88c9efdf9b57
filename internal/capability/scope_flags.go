package capability

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// Flags returns the scope as conform's flags, in a canonical order. The value of --config or --objects is a hash.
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
	if s.Objects != "" {
		flags = append(flags, fmt.Sprintf("--objects=%.4x", sha256.Sum256([]byte(s.Objects))))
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

// OmissionFlags returns the flags that make a run check less: --invariants, --without and --skip.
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

// ReplayFlags returns the flags needed to reproduce a saved trace: they can change its result, but are not stored in it.
func (s Scope) ReplayFlags() []string {
	return ReplayFlagsAmong(s.Flags())
}

// ReplayFlagsAmong is [Scope.ReplayFlags] for a list that [Scope.Flags] returned.
func ReplayFlagsAmong(flags []string) (picked []string) {
	for _, flag := range flags {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "--config", "--objects", "--invariants", "--without":
			picked = append(picked, flag)
		case "--feature-gates":
			if featureGate, _, _ := strings.Cut(value, "="); !slices.Contains(trace.KnownFeatures(), trace.Feature(featureGate)) {
				picked = append(picked, flag)
			}
		}
	}
	return picked
}
