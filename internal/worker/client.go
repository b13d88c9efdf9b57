package worker

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

const (
	// verbose makes package testing print what an adapter logs at once, and not when the test ends.
	verbose = "-test.v"
	// A worker notices by itself that its target hangs. These limits are for one that is frozen whole.
	sliceLimit, traceLimit = 5 * time.Minute, time.Hour
	// A death is a finding only if it comes again within so many runs of its trace, or so much time.
	confirmTries, confirmLimit = 200, 10 * time.Second
)

// Client runs traces in a worker, and starts another whenever that one dies.
type Client struct {
	// Deaths counts the workers that crashed or hung while exploring.
	Deaths int

	crew    *Pool
	process *process
	journal string
}

// Run implements session.Runner.
func (c *Client) Run(t trace.Trace, opts run.Options) (check.Result, error) {
	rep, death, err := c.call(request{Trace: &t, Options: opts}, traceLimit)
	if death != nil {
		return c.confirm(*death, t, opts)
	}
	return rep.Result, err
}

// Explore runs part of a slice, and returns the index at which to go on.
func (c *Client) Explore(slice Slice, opts run.Options) (result check.Result, next int, err error) {
	if c.Deaths > 0 {
		slice.Time = 0 // A worker's tally dies with it, so it now reports after every trace.
	}
	rep, death, err := c.call(request{Slice: &slice, Options: opts}, sliceLimit)
	if death != nil || rep.Result.Abandoned {
		c.Deaths++
	}
	if death == nil {
		return rep.Result, rep.Next, err
	}
	index, err := readIndex(c.journal)
	if err != nil || index < slice.From || index >= slice.To {
		return result, 0, c.crew.fail(errors.New(death.describe("between two traces, a worker") + "\n" + noTraceToBlame))
	}
	last := slice
	last.From, last.To = index, index+1
	written, err := c.Write(last)
	if err != nil {
		return result, 0, err
	}
	result, err = c.confirm(*death, written[0], opts)
	result.Tally.Traces += index - slice.From
	return result, index + 1, err
}

const noTraceToBlame = "that is no finding; look for a cause outside the traces, such as state that outlives a queue"

// confirm blames a death on the target if the trace kills another worker too.
func (c *Client) confirm(death ending, t trace.Trace, opts run.Options) (check.Result, error) {
	if c.crew.recurs(death) {
		return death.result(t), nil
	}
	tries, variant := 0, t
	for began := time.Now(); tries < confirmTries && time.Since(began) < confirmLimit; tries++ {
		if t.Concurrent() {
			// Every other try keeps the schedule, which is the likeliest to fail.
			variant.Schedule = t.Schedule + uint64(tries%2*tries)
		}
		_, again, err := c.call(request{Trace: &variant, Options: opts}, traceLimit)
		if err != nil {
			return check.Result{}, err
		}
		if again != nil {
			c.crew.noteRecurring(*again)
			return again.result(variant), nil
		}
	}
	if races := racesIn(death.printed, t); len(races) > 0 {
		// A race that the detector saw stands, and explains a crash that does not recur.
		return check.Result{Violations: races, Tally: check.Tally{Traces: 1}}, nil
	}
	return check.Result{}, c.crew.fail(fmt.Errorf("%s\nit was running this trace:\n%s\nwhich ran %d more times without a crash, so %s",
		death.describe("a worker"), indent(t.String()), tries, noTraceToBlame))
}

// Close ends the worker, if there is one.
func (c *Client) Close() {
	if c.process != nil {
		c.stop()
	}
}

func (c *Client) stop() ending {
	p := c.process
	c.process = nil
	return p.stop()
}

// call returns a reply, or a death that may be the target's fault, or an error.
func (c *Client) call(req request, limit time.Duration) (reply, *ending, error) {
	if err := c.ensureRunning(); err != nil {
		return reply{}, nil, c.crew.fail(err)
	}
	p := c.process
	timer := time.AfterFunc(limit, p.kill)
	_ = json.NewEncoder(p.requests).Encode(req) // If the worker has died, receive says so.
	rep, err := receive[reply](p)
	switch inTime := timer.Stop(); {
	case !inTime:
		err = fmt.Errorf("a worker gave no answer in %s; see whether it was stopped, or the machine is swapping%s", limit, quote(c.stop().printed))
	case errors.Is(err, errEnded):
		death := c.stop()
		if err = death.excuse(); err == nil && c.crew.halted.Err() == nil {
			return reply{}, &death, nil
		}
	case err != nil:
		err = fmt.Errorf("a worker's reply is garbled; the target must not write to files that it did not open: %w%s", err, quote(c.stop().printed))
	default:
		return c.accept(rep)
	}
	return reply{}, nil, c.crew.fail(err)
}

// accept completes a reply with what the worker printed before it.
func (c *Client) accept(rep reply) (reply, *ending, error) {
	printed := c.process.output.next()
	rep.Result.Violations = nameRaces(rep.Result.Violations, printed)
	if n := len(rep.Results); n > 0 {
		rep.Results[n-1].Violations = nameRaces(rep.Results[n-1].Violations, printed)
	}
	if rep.Retiring {
		c.Close()
	}
	if rep.Error == "" {
		return rep, nil, nil
	}
	err := errors.New(rep.Error + quote(printed))
	if rep.Refused {
		return rep, nil, refusal{err}
	}
	return rep, nil, c.crew.fail(err)
}

// refusal is [run.ErrNoQueue] in a worker's words.
type refusal struct{ error }

func (refusal) Unwrap() error { return run.ErrNoQueue }

func (c *Client) ensureRunning() (err error) {
	if c.process != nil {
		return nil
	}
	command := c.crew.command.With(verbose)
	if c.journal != "" {
		_ = os.Remove(c.journal) // Its folder is removed later anyway.
	}
	if c.journal, err = newFile(command.Scratch, "journal"); err != nil {
		return err
	}
	if c.crew.cover {
		command = command.With("-test.coverprofile=" + c.journal + ".cover")
	}
	if c.process, err = start(c.crew.halted, command, serveMode, journalEnv+"="+c.journal); err != nil {
		return err
	}
	return c.awaitHello()
}

func (c *Client) awaitHello() error {
	timer := time.AfterFunc(startLimit, c.process.kill)
	_, err := c.process.greet()
	inTime := timer.Stop()
	if err == nil && inTime {
		return nil
	}
	const advice = "\nthe test must be able to run again, and in several processes at once; for one at a time, give --jobs 1"
	switch end := c.stop(); {
	case !inTime:
		return fmt.Errorf("a worker did not reach the library in %s%s%s", startLimit, quote(end.printed), advice)
	case errors.Is(err, errEnded):
		return cmp.Or(end.excuse(), errors.New(end.describe("before it reached the library, a worker")+advice))
	default:
		return err
	}
}
