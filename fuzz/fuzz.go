// Package fuzz checks a scheduling queue with Go's coverage-guided fuzzer:
//
//	func FuzzQueue(f *testing.F) {
//		fuzz.Run(f, target.Target{New: newAdapter})
//	}
//
// Every input is a trace, a few bytes a step.
package fuzz

import (
	"flag"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// randomSeeds is the number of random inputs that the fuzzer starts from, beside the corpus.
const randomSeeds = 8

// Run fuzzes a target. An input fails if it shows a finding that is not known;
// the finding is then printed, and saved, as a shrunk trace. Steps that the
// target cannot take are left out of an input.
//
// `go test -fuzz` stops at its first failure. `conform fuzz` goes on.
func Run(f *testing.F, tgt target.Target, options ...props.Option) {
	f.Helper()
	opts := worker.CollectOptions(f, options)
	if worker.Wanted() {
		f.Add([]byte{})
		var once sync.Once // The package may keep inputs of its own.
		f.Fuzz(func(t *testing.T, _ []byte) { once.Do(func() { opts.Serve(t, tgt) }) })
		return
	}
	order := worker.TakeFuzzOrder(f)
	fz := &fuzzer{order: order}
	var seed uint64
	if order != nil {
		opts.Options, seed = order.Options, order.Seed
	}
	// The fuzzer takes an input that runs for ten seconds to be hung.
	opts.ShrinkTime = 3 * time.Second
	if !opts.NoCorpus {
		for _, t := range corpus.All() {
			f.Add(Encode(t))
		}
	}
	for i := range randomSeeds {
		f.Add(generate.WithLayoutMark(generate.RandomInput(generate.Seeded(seed, i))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		worker.OneAtATime.Lock()
		defer worker.OneAtATime.Unlock()
		if fz.suite == nil {
			fz.open(t, opts, tgt)
		}
		fz.suite.Runner.T = t
		p := fz.suite.Info()
		fz.try(t, generate.Fit(generate.Decode(data, p.Custom), p, opts.Scope))
	})
}

type fuzzer struct {
	suite  *worker.LocalSession
	runner session.Runner
	// order is set under conform fuzz, which does the shrinking and reporting itself.
	order *worker.FuzzOrder
	// described holds the ids of the findings that have been printed in full.
	described []string
}

func (fz *fuzzer) open(t *testing.T, opts worker.TestOptions, tgt target.Target) {
	suite := opts.Open(t, tgt)
	if fz.order != nil {
		fz.suite, fz.runner = suite, fz.order.Beside(suite.Runner)
		return
	}
	if err := suite.Prepare(t.Context(), suite.Runner); err != nil {
		t.Fatal(err)
	}
	fz.suite, fz.runner = suite, suite.Runner
}

func (fz *fuzzer) try(t *testing.T, tr trace.Trace) {
	if fz.order != nil {
		if err := fz.order.Note(tr); err != nil {
			t.Fatal(err)
		}
	}
	result, err := worker.CatchMisuse(fz.runner.Run(tr, fz.suite.RunOptions()))
	if err != nil {
		t.Fatal(err)
	}
	found := slices.DeleteFunc(result.Violations, func(v check.Violation) bool { return fz.passes(t, &v) })
	if len(found) == 0 {
		return
	}
	if fz.order != nil {
		t.Fatal(found[0].ID, fz.order.Keep(found))
	}
	if err := fz.suite.Record(t.Context(), fz.runner, found); err != nil {
		t.Error(err)
	}
	r := fz.suite.Outcome(t)
	for _, bug := range r.Bugs() {
		switch {
		case bug.Status == report.Known || !slices.ContainsFunc(found, func(v check.Violation) bool { return v.ID == bug.ID }):
		case slices.Contains(fz.described, bug.ID+bug.Where) && !inFuzzWorker():
			t.Errorf("%s again", bug.ID)
		default:
			fz.described = append(fz.described, bug.ID+bug.Where)
			t.Error("\n" + r.Describe(bug, false))
		}
	}
}

// passes reports whether the fuzzer can go on after a failure.
func (fz *fuzzer) passes(t *testing.T, v *check.Violation) bool {
	if fz.order == nil {
		return fz.suite.Accepted().Has(v)
	}
	if v.OnBase == check.Shared {
		return true
	}
	i, err := fz.order.Passable.Match(v, func(tr trace.Trace) (check.Result, error) { return fz.suite.Runner.Run(tr, fz.suite.RunOptions()) })
	if err != nil {
		t.Fatal(err)
	}
	return i >= 0
}

// inFuzzWorker reports whether this process is a worker of Go's fuzzer, which prints only an input's last failure.
func inFuzzWorker() bool {
	isWorker := flag.Lookup("test.fuzzworker")
	return isWorker != nil && isWorker.Value.String() == "true"
}

// Decode returns the trace that a fuzz input stands for. Any bytes will do.
// It leaves out the steps that an adapter defines, since only a target knows them.
func Decode(data []byte) trace.Trace { return generate.Decode(data, nil) }

// Encode returns a fuzz input for a trace, to pass to [testing.F.Add]. An input
// has no expect lines, four pods, three nodes, two groups and a few values of
// each setting; what does not fit is dropped or rounded.
func Encode(t trace.Trace) []byte { return generate.Encode(t, nil) }
