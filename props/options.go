package props

import (
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/trace"
)

// Option adjusts [Check], [Traces] or fuzz.Run.
type Option func(*worker.TestOptions)

// Known accepts every failure with one of these ids, whatever its cause. [KnownDir] is stricter.
func Known(ids ...string) Option {
	return func(o *worker.TestOptions) { o.KnownIDs = append(o.KnownIDs, ids...) }
}

// KnownDir accepts the failures that match a trace saved in a folder, or in the subfolder that conform names after this package.
// [Check] fails if one of those traces no longer fails, so the folder cannot rot. A new finding
// that is saved in that folder ends in .trace.new, and is not accepted until you rename it.
func KnownDir(dir string) Option {
	return func(o *worker.TestOptions) { o.KnownDirs = append(o.KnownDirs, dir) }
}

// Out sets the folder that new findings are saved in. The default is testdata/conform.
func Out(dir string) Option {
	return func(o *worker.TestOptions) { o.Out = dir }
}

// NoCorpus leaves the corpus out.
func NoCorpus() Option {
	return func(o *worker.TestOptions) { o.NoCorpus = true }
}

// Set fixes a setting, spelt as in a trace: Set("max-backoff", "5s"). The others vary from trace to trace.
func Set(key, value string) Option {
	return func(o *worker.TestOptions) {
		if o.Scope.Settings == nil {
			o.Scope.Settings = map[string]string{}
		}
		o.Scope.Settings[key] = value
	}
}

// Feature fixes one of the target's feature gates.
func Feature(feature trace.Feature, on bool) Option {
	return func(o *worker.TestOptions) {
		if o.Scope.Features == nil {
			o.Scope.Features = trace.Features{}
		}
		o.Scope.Features[feature] = on
	}
}

// AllFeatures tries every combination of the feature gates that the target has and the model knows.
func AllFeatures() Option {
	return func(o *worker.TestOptions) { o.Scope.AllFeatures = true }
}

// Concurrent adds steps that run at once, if the adapter is target.Concurrent.
// Under `go test -race`, a data race is then a finding too.
func Concurrent() Option {
	return func(o *worker.TestOptions) { o.Scope.Concurrent = true }
}

// Invariants checks only what any sound queue does, whatever its policy.
// A queue that parks pods until an event must show them in a listing or a gauge, or declare NoTimeout.
func Invariants() Option {
	return func(o *worker.TestOptions) { o.Scope.Invariants = true }
}

// Without leaves out kinds of step, named as in a trace: Without("activate").
// A stored trace that has one is skipped, and the final drain takes none.
func Without(steps ...string) Option {
	return func(o *worker.TestOptions) { o.Scope.Without = append(o.Scope.Without, steps...) }
}

// Skip reports rules as skipped, whatever the target does: Skip("gauge/plugin").
func Skip(rules ...string) Option {
	return func(o *worker.TestOptions) { o.Scope.Skip = append(o.Scope.Skip, rules...) }
}
