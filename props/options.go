package props

import (
	"github.com/queueconform/queueconform/internal/library"
	"github.com/queueconform/queueconform/trace"
)

// Option adjusts [Check], [Traces] or fuzz.Run.
type Option func(*library.Options)

// Known accepts the findings with these ids: they do not fail the test.
func Known(ids ...string) Option {
	return func(o *library.Options) { o.KnownIDs = append(o.KnownIDs, ids...) }
}

// KnownDir accepts the findings whose traces are saved under a folder.
// [Check] fails if one of them no longer reproduces, so the folder cannot rot.
func KnownDir(dir string) Option {
	return func(o *library.Options) { o.KnownDirs = append(o.KnownDirs, dir) }
}

// Out sets the folder that new findings are saved in. The default is testdata/conform.
func Out(dir string) Option {
	return func(o *library.Options) { o.Out = dir }
}

// NoCorpus leaves the corpus out.
func NoCorpus() Option {
	return func(o *library.Options) { o.NoCorpus = true }
}

// Set fixes a setting, spelt as in a trace: Set("max-backoff", "5s"). The others vary from trace to trace.
func Set(key, value string) Option {
	return func(o *library.Options) {
		if o.Scope.Settings == nil {
			o.Scope.Settings = map[string]string{}
		}
		o.Scope.Settings[key] = value
	}
}

// Feature fixes one of the target's feature gates.
func Feature(feature trace.Feature, on bool) Option {
	return func(o *library.Options) {
		if o.Scope.Features == nil {
			o.Scope.Features = trace.Features{}
		}
		o.Scope.Features[feature] = on
	}
}

// AllFeatures tries every combination of the feature gates that the target has and the model knows.
func AllFeatures() Option {
	return func(o *library.Options) { o.Scope.AllFeatures = true }
}

// Concurrent adds steps that run at once, if the adapter is target.Concurrent.
// Under `go test -race`, a data race is then a finding too.
func Concurrent() Option {
	return func(o *library.Options) { o.Scope.Concurrent = true }
}

// Invariants checks only what any sound queue does, whatever its policy, so that no trait need be declared.
func Invariants() Option {
	return func(o *library.Options) { o.Scope.Invariants = true }
}

// Without leaves out kinds of step, named as in a trace: Without("activate").
// A stored trace that has one is skipped, and the final drain takes none.
func Without(steps ...string) Option {
	return func(o *library.Options) { o.Scope.Without = append(o.Scope.Without, steps...) }
}

// Skip reports rules as skipped, whatever the target does: Skip("gauge/plugin").
func Skip(rules ...string) Option {
	return func(o *library.Options) { o.Scope.Skip = append(o.Scope.Skip, rules...) }
}
