package worker

import (
	"errors"
	"slices"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

// Batch is some traces to run at one go, for a comparison of two targets.
type Batch struct {
	Traces []trace.Trace
	// Expected, if set, holds a base's digests for each trace.
	Expected [][]check.Digest
	// Seen are the failures of which only the digests are wanted.
	Seen check.Filter
}

// Write has a worker write the traces of a slice. Only a worker can, since that takes the target's traits.
func (c *Client) Write(slice Slice) ([]trace.Trace, error) {
	rep, death, err := c.call(request{Slice: &slice, Write: true}, sliceLimit)
	if death != nil {
		err = c.crew.fail(errors.New(death.describe("between two traces, a worker") + "\n" + noTraceToBlame))
	}
	return rep.Written, err
}

// RunAll returns a result for each trace of a batch, and the sum of their tallies.
func (c *Client) RunAll(batch Batch, opts run.Options) (results []check.Result, sum check.Tally, err error) {
	opts.Compare = true
	rep, death, err := c.call(request{Batch: &batch, Options: opts}, sliceLimit)
	if err != nil {
		return nil, sum, err
	}
	if death != nil {
		c.Deaths++
	}
	// What is left runs one by one, so that a death or a race is blamed on the right trace.
	results, sum = rep.Results, rep.Result.Tally
	for i := len(results); i < len(batch.Traces); i++ {
		result, err := c.Run(batch.Traces[i], batch.optionsFor(i, opts))
		if errors.Is(err, run.ErrNoQueue) && opts.NoFacts {
			result, err = check.Result{Skipped: err.Error()}, nil
		}
		if err != nil {
			return nil, sum, err
		}
		sum.Add(&result.Tally)
		results = append(results, result)
	}
	return results, sum, nil
}

func (b *Batch) optionsFor(i int, opts run.Options) run.Options {
	if b.Expected != nil {
		opts.Expected = b.Expected[i]
	}
	return opts
}

// runAll stops after a trace that leaves the target stuck or has a data race, and before a trace for which no queue can be constructed.
func (s *server) runAll(batch *Batch, opts run.Options) (results []check.Result, sum check.Result, err error) {
	opts.Settled = batch.Seen
	for i, t := range batch.Traces {
		result, err := s.run(t, batch.optionsFor(i, opts))
		if errors.Is(err, run.ErrNoQueue) {
			return results, sum, nil
		}
		if err != nil {
			return nil, sum, err
		}
		sum.Tally.Add(&result.Tally)
		sum.Abandoned, result.Tally = result.Abandoned, check.Tally{}
		result.Violations = slices.DeleteFunc(result.Violations, func(v check.Violation) bool {
			return !isUnnamedRace(v) && (opts.NoFacts || batch.Seen.Has(&v))
		})
		if results = append(results, result); sum.Abandoned || slices.ContainsFunc(result.Violations, isUnnamedRace) {
			break
		}
	}
	return results, sum, nil
}
