// Package fuzz checks a scheduling queue with Go's coverage-guided fuzzer:
//
//	func FuzzQueue(f *testing.F) {
//		fuzz.Run(f, target.Target{New: newAdapter})
//	}
//
// Every input decodes to a trace, with a few bytes for each step. The traces are checked as in package props, whose options apply.
//
//	go test                      runs only the seed inputs, and the inputs in testdata/fuzz
//	go test -fuzz FuzzQueue      fuzzes until the first finding that is not known
//	conform fuzz ./your/package  continues after a finding, and survives a crash or a hang of the target
package fuzz

import (
	"errors"
	"flag"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Run fuzzes tgt. It calls f.Fuzz, so add your own seed inputs first, with f.Add and [Encode]. Run adds random seed inputs,
// and the target's corpus unless [props.NoCorpus] is given. Steps that the target cannot take are dropped from an input.
//
// An input fails if it causes a violation that [props.Known] and [props.KnownDir] do not accept. Run then shrinks the trace, prints
// it, and saves it in the [props.Out] folder. The adapter must not use f while a trace runs.
func Run(f *testing.F, tgt target.Target, options ...props.Option) {
	f.Helper()
	opts := worker.CollectOptions(f, options)
	if worker.IsWorker() {
		f.Add([]byte{})
		var once sync.Once // The package may have more inputs in testdata/fuzz, and a worker serves only once.
		f.Fuzz(func(t *testing.T, _ []byte) { once.Do(func() { opts.Serve(t, tgt) }) })
		return
	}
	tgt, err := worker.WithObjects(tgt)
	if err != nil {
		f.Fatal(err)
	}
	order := worker.TakeFuzzConfig(f)
	fz := &fuzzer{order: order}
	var seed uint64
	if order != nil {
		opts.Options, seed = order.Options, order.Seed
	}
	// Go's fuzzer treats an input that runs for ten seconds as hung, so shrinking must end sooner.
	opts.ShrinkTime = 3 * time.Second
	if tgt.System != nil {
		addSystemSeeds(f, tgt, opts.Options, seed)
	} else {
		addQueueSeeds(f, opts.Options, seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		worker.OneAtATime.Lock()
		defer worker.OneAtATime.Unlock()
		if fz.suite == nil {
			fz.open(t, opts, tgt)
		}
		fz.suite.Runner.T = t
		info := fz.suite.Info()
		fz.try(t, generate.Fit(generate.Decode(data, info.Custom), info, opts.Scope))
	})
}

type fuzzer struct {
	suite  *worker.LocalSession
	runner session.Runner
	// order is nil except under `conform fuzz`, where conform shrinks and reports the findings.
	order *worker.FuzzConfig
	// described holds the id and crashing function of each finding that has been printed in full.
	described []string
	// stuck is true once an input has failed because the target still hangs.
	stuck bool
}

func (fz *fuzzer) open(t *testing.T, opts worker.TestOptions, tgt target.Target) {
	suite := opts.Open(t, tgt)
	if fz.order != nil {
		fz.suite, fz.runner = suite, fz.order.WithBase(suite.Runner)
		return
	}
	if err := suite.Prepare(t.Context(), suite.Runner); err != nil {
		t.Fatal(err)
	}
	fz.suite, fz.runner = suite, suite.Runner
}

func (fz *fuzzer) try(t *testing.T, tr trace.Trace) {
	if fz.order != nil {
		var err error
		if tr, err = fz.order.WithoutHangs(tr); err != nil {
			t.Fatal(err)
		}
		if err := fz.order.Note(tr); err != nil {
			t.Fatal(err)
		}
	}
	if fz.stuck {
		t.Skip("an earlier input has left the target stuck")
	}
	result, err := worker.CatchMisuse(fz.runner.Run(tr, fz.suite.RunOptions()))
	if err != nil {
		fz.stuck = errors.Is(err, session.ErrStuck) && fz.order == nil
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
			t.Errorf("%s again; see the earlier failure for its trace", bug.ID)
		default:
			fz.described = append(fz.described, bug.ID+bug.Where)
			t.Error("\n" + r.Describe(bug, false))
		}
	}
}

// passes reports whether the fuzzer may ignore a violation, because it is known, already reported, or present in the base too.
func (fz *fuzzer) passes(t *testing.T, v *check.Violation) bool {
	if fz.order == nil {
		return fz.suite.Accepted().Has(v)
	}
	if v.OnBase == check.Shared {
		return true
	}
	i, err := fz.order.Ignorable.Match(v, func(tr trace.Trace) (check.Result, error) { return fz.suite.Runner.Run(tr, fz.suite.RunOptions()) })
	if err != nil {
		t.Fatal(err)
	}
	return i >= 0
}

// inFuzzWorker reports whether this is a child process of Go's fuzzer. Go prints only the last failure of such a process, so a
// finding must be described in full every time.
func inFuzzWorker() bool {
	isWorker := flag.Lookup("test.fuzzworker")
	return isWorker != nil && isWorker.Value.String() == "true"
}

// Decode returns the trace that a fuzz input stands for. Every byte string is a valid input. Custom steps are left out, since only
// the target knows their forms.
func Decode(data []byte) trace.Trace { return generate.Decode(data, nil) }

// Encode returns a fuzz input for a trace, to pass to [testing.F.Add]. An input can hold only four pods, three nodes, two groups
// and a few values of each setting, and no expect lines or custom steps. Whatever does not fit is dropped or rounded.
func Encode(t trace.Trace) []byte { return generate.Encode(t, nil) }
