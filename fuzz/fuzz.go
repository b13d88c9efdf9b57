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
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/search/codec"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/internal/library"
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
	opts := library.Collect(f, options)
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
	opts.ShrinkTime, opts.Fuzzing = 3*time.Second, true
	if !opts.NoCorpus {
		for _, t := range corpus.All() {
			f.Add(Encode(t))
		}
	}
	for i := range randomSeeds {
		f.Add(codec.Mark(codec.Random(generate.Seeded(seed, i))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if fz.suite == nil {
			fz.suite = opts.Open(t, tgt)
		}
		fz.suite.Runner.T = t
		p := fz.suite.Profile()
		fz.try(t, codec.Fit(codec.Decode(data, p.Own), p, opts.Scope))
	})
}

type fuzzer struct {
	suite *library.Suite
	// order is set under conform fuzz, which does the shrinking and reporting itself.
	order *worker.FuzzOrder
	// described holds the findings that have been printed in full.
	described []string
}

func (fz *fuzzer) try(t *testing.T, tr trace.Trace) {
	if fz.order != nil {
		if err := fz.order.Note(tr); err != nil {
			t.Fatal(err)
		}
	}
	result, err := worker.CatchMisuse(fz.suite.Runner.Run(tr, fz.suite.RunOptions()))
	if err != nil {
		t.Fatal(err)
	}
	found := slices.DeleteFunc(result.Violations, func(v finding.Violation) bool { return slices.Contains(fz.suite.Accepted(), v.ID) })
	if len(found) == 0 {
		return
	}
	if fz.order != nil {
		t.Fatal(found[0].ID, fz.order.Keep(found))
	}
	if err := fz.suite.Record(t.Context(), fz.suite.Runner, found); err != nil {
		t.Error(err)
	}
	r := fz.suite.Save(t)
	for _, f := range r.Findings {
		switch {
		case !slices.ContainsFunc(found, func(v finding.Violation) bool { return v.ID == f.ID }):
		case slices.Contains(fz.described, f.Name()) && !inFuzzWorker():
			t.Errorf("%s again", f.Name())
		default:
			fz.described = append(fz.described, f.Name())
			t.Error("\n" + r.Describe(f))
		}
	}
}

// inFuzzWorker reports whether this process is a worker of Go's fuzzer, which prints only an input's last failure.
func inFuzzWorker() bool {
	isWorker := flag.Lookup("test.fuzzworker")
	return isWorker != nil && isWorker.Value.String() == "true"
}

// Decode returns the trace that a fuzz input stands for. Any bytes will do.
// It leaves out the steps that an adapter defines, since only a target knows them.
func Decode(data []byte) trace.Trace { return codec.Decode(data, nil) }

// Encode returns a fuzz input for a trace, to pass to [testing.F.Add]. An input
// has no expect lines, four pods, three nodes, two groups and a few values of
// each setting; what does not fit is dropped or rounded.
func Encode(t trace.Trace) []byte { return codec.Encode(t, nil) }
