package worker

import (
	"errors"
	"slices"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

// TraceList is a list of traces that a worker runs in one request, to compare a target with its base. It is not a batch of steps.
type TraceList struct {
	Traces []trace.Trace
	// Expected, if set, holds for each trace the digests of the violations that the base had.
	Expected [][]check.Digest
	// Seen matches the violations that the caller already has. The worker returns only their digests.
	Seen check.Filter
}

// Generate asks a worker to generate the traces of a slice without running them. Generating needs the target's traits, which hold
// functions and so exist only in the worker.
func (c *Client) Generate(slice TraceRange) ([]trace.Trace, error) {
	rep, death, err := c.call(request{Slice: &slice, Write: true}, sliceLimit)
	if death != nil {
		err = c.pool.fail(errors.New(death.describe("between two traces, a worker") + "\n" + noTraceToBlame))
	}
	return rep.Written, err
}

// RunAll runs the traces of batch, and returns a result for each trace and the sum of their tallies.
func (c *Client) RunAll(batch TraceList, opts run.Options) (results []check.Result, sum check.Tally, err error) {
	opts.Compare = true
	rep, death, err := c.call(request{Batch: &batch, Options: opts}, sliceLimit)
	if err != nil {
		return nil, sum, err
	}
	if death != nil {
		c.Deaths++
	}
	// If the worker stopped early, run the remaining traces one per request, so that a crash or a race is blamed on the right trace.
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

func (b *TraceList) optionsFor(i int, opts run.Options) run.Options {
	if b.Expected != nil {
		opts.Expected = b.Expected[i]
	}
	return opts
}

// runAll is the worker's side of [Client.RunAll]. It stops early after a hang or a data race, or if the target's New fails.
func (s *server) runAll(batch *TraceList, opts run.Options) (results []check.Result, sum check.Result, err error) {
	opts.Ignorable = batch.Seen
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
