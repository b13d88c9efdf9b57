package props

import (
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/trace"
)

// Option configures [Check], [Traces] or fuzz.Run. An invalid option, such as a misspelt rule or setting, fails the test.
type Option func(*worker.TestOptions)

// Known accepts every violation that has one of these ids, such as "gauge/pending:gated-low", so that it does not fail the test.
// That also hides any new bug with the same id. [KnownDir] is stricter.
func Known(ids ...string) Option {
	return func(o *worker.TestOptions) { o.KnownIDs = append(o.KnownIDs, ids...) }
}

// KnownDir accepts the violations that match a finding saved in dir, like `conform run --known`. It reads the .trace files in dir,
// and in the subfolder that conform names after this package. The option may be given more than once.
//
// [Check] fails if one of the saved traces no longer fails, so delete a trace once its bug is fixed. If [Out] names the same
// folder, a new finding is saved there as NAME.trace.new, and is not accepted until you rename it to NAME.trace.
func KnownDir(dir string) Option {
	return func(o *worker.TestOptions) { o.KnownDirs = append(o.KnownDirs, dir) }
}

// Out sets the folder in which new findings are saved. The default is testdata/conform, in the test's package. Under conform, this
// option is ignored in favour of the flag --out.
func Out(dir string) Option {
	return func(o *worker.TestOptions) { o.Out = dir }
}

// NoCorpus skips the corpus, the stored traces that ship with the suite. Only random traces and known findings then run.
func NoCorpus() Option {
	return func(o *worker.TestOptions) { o.NoCorpus = true }
}

// Set gives a setting the same value in every random trace, as in Set("max-backoff", "5s"). Use it if your queue has the value
// built in. The value may also be a range, as in "1s..1m" or "1s..".
// The keys are "initial-backoff", "max-backoff" and "max-unschedulable". A setting that is not set varies between traces.
func Set(key, value string) Option {
	return func(o *worker.TestOptions) {
		if o.Scope.Settings == nil {
			o.Scope.Settings = map[string]string{}
		}
		o.Scope.Settings[key] = value
	}
}

// Feature turns one of the target's feature gates on or off. The target must declare the feature gate in its Features. Other
// feature gates keep their defaults, unless [AllFeatures] is given.
func Feature(feature trace.Feature, on bool) Option {
	return func(o *worker.TestOptions) {
		if o.Scope.Features == nil {
			o.Scope.Features = trace.Features{}
		}
		o.Scope.Features[feature] = on
	}
}

// AllFeatures varies the feature gates between traces: each one that the target declares, the model knows and [Feature] does not
// set. Under conform, this option is ignored in favour of the flag --all-features.
func AllFeatures() Option {
	return func(o *worker.TestOptions) { o.Scope.AllFeatures = true }
}

// Concurrent adds batches, which are steps that run at the same time, if the adapter implements target.Concurrent. Under `go test
// -race`, a data race is then a finding too. Under conform, this option is ignored in favour of the flag --race, which also
// controls how the steps interleave.
func Concurrent() Option {
	return func(o *worker.TestOptions) { o.Scope.Concurrent = true }
}

// Invariants checks only what every correct queue does, whatever its order and delays: no pod is lost or handed out twice, gauges
// agree with the listing, and nothing panics, hangs or leaks. It cannot be used for a whole system.
//
// A queue that parks pods until an event must show them in its listing or a gauge, or declare the trait NoTimeout. Otherwise the
// parked pods look lost.
func Invariants() Option {
	return func(o *worker.TestOptions) { o.Scope.Invariants = true }
}

// Without leaves out types of step, named as in a trace: Without("activate", "restart"). It also takes the name of a custom step,
// and a step with one of its options, as in "fail:error".
// Neither random traces nor the drain use such a step, and a stored trace that has one is skipped. "add" cannot be left out.
func Without(steps ...string) Option {
	return func(o *worker.TestOptions) { o.Scope.Without = append(o.Scope.Without, steps...) }
}

// Skip turns rules off by name, as in Skip("gauge/plugin"). Their violations are ignored, and the summary lists them as skipped.
func Skip(rules ...string) Option {
	return func(o *worker.TestOptions) { o.Scope.Skip = append(o.Scope.Skip, rules...) }
}
