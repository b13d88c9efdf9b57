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
	// A worker detects a hang of its target by itself. These timeouts are for a worker process that is completely frozen.
	sliceLimit, traceLimit = 5 * time.Minute, time.Hour
	// A worker's crash is a finding only if the same trace crashes another worker, within this many tries and this much time.
	confirmTries, confirmLimit = 200, 10 * time.Second
)

// Client runs traces in a worker process, and starts a new worker whenever the current worker dies.
type Client struct {
	// Deaths counts the workers that crashed or hung during Explore, or crashed during RunAll.
	Deaths int

	pool    *Pool
	process *process
	journal string
}

// Run runs one trace in the worker. A crash of the worker that the trace reproduces is returned as a violation.
func (c *Client) Run(t trace.Trace, opts run.Options) (check.Result, error) {
	rep, death, err := c.call(request{Trace: &t, Options: opts}, traceLimit)
	if death != nil {
		return c.confirm(*death, t, opts)
	}
	return rep.Result, err
}

// Explore generates and runs the traces of a slice, and may stop early. next is the index of the first trace that it did not run.
func (c *Client) Explore(slice TraceRange, opts run.Options) (result check.Result, next int, err error) {
	if c.Deaths > 0 {
		slice.Time = 0 // A crash loses the worker's counts, so make it reply after every trace.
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
		return result, 0, c.pool.fail(errors.New(death.describe("between two traces, a worker") + "\n" + noTraceToBlame))
	}
	last := slice
	last.From, last.To = index, index+1
	written, err := c.Generate(last)
	if err != nil {
		return result, 0, err
	}
	result, err = c.confirm(*death, written[0], opts)
	result.Tally.Traces += index - slice.From
	return result, index + 1, err
}

const noTraceToBlame = "this is not a finding; look for a cause outside the traces, such as global state that outlives a queue"

// confirm runs a trace again after a worker died in it. It reports a crash of the target only if another worker dies too.
func (c *Client) confirm(death exit, t trace.Trace, opts run.Options) (check.Result, error) {
	if c.pool.recurs(death) {
		return death.result(t), nil
	}
	tries, variant := 0, t
	for began := time.Now(); tries < confirmTries && time.Since(began) < confirmLimit; tries++ {
		if t.Concurrent() {
			// Every second try keeps the original schedule seed, which is the likeliest to crash again.
			variant.Schedule = t.Schedule + uint64(tries%2*tries)
		}
		_, again, err := c.call(request{Trace: &variant, Options: opts}, traceLimit)
		if err != nil {
			return check.Result{}, err
		}
		if again != nil {
			c.pool.noteRecurring(*again)
			return again.result(variant), nil
		}
	}
	if races := racesIn(death.printed, t); len(races) > 0 {
		// The crash did not recur, but a data race that the detector reported is a finding anyway, and probably caused the crash.
		return check.Result{Violations: races, Tally: check.Tally{Traces: 1}}, nil
	}
	return check.Result{}, c.pool.fail(fmt.Errorf("%s\nit was running this trace:\n%s\nthe trace ran %d more times without a crash, so %s",
		death.describe("a worker"), indent(t.String()), tries, noTraceToBlame))
}

// Close ends the worker, if there is one.
func (c *Client) Close() {
	if c.process != nil {
		c.stop()
	}
}

func (c *Client) stop() exit {
	p := c.process
	c.process = nil
	return p.stop()
}

// call sends a request to the worker. It returns a reply, or how the worker died if the target may be to blame, or an error.
func (c *Client) call(req request, limit time.Duration) (reply, *exit, error) {
	if err := c.ensureRunning(); err != nil {
		return reply{}, nil, c.pool.fail(err)
	}
	p := c.process
	timer := time.AfterFunc(limit, p.kill)
	_ = json.NewEncoder(p.requests).Encode(req) // If the worker has died, receive reports it.
	rep, err := receive[reply](p)
	switch inTime := timer.Stop(); {
	case !inTime:
		err = fmt.Errorf("a worker gave no answer in %s; check whether its process was suspended or the machine is swapping%s", limit, quote(c.stop().printed))
	case errors.Is(err, errEnded):
		death := c.stop()
		if err = death.notTargetsBug(); err == nil && c.pool.halted.Err() == nil {
			return reply{}, &death, nil
		}
	case err != nil:
		err = fmt.Errorf("a worker's reply is garbled; the target must not write to files that it did not open: %w%s", err, quote(c.stop().printed))
	default:
		return c.accept(rep)
	}
	return reply{}, nil, c.pool.fail(err)
}

// accept finishes a reply: it adds the details of data races from the worker's output, and converts the reply's error.
func (c *Client) accept(rep reply) (reply, *exit, error) {
	printed := c.process.output.next()
	rep.Result.Violations = nameRaces(rep.Result.Violations, printed)
	if n := len(rep.Results); n > 0 {
		rep.Results[n-1].Violations = nameRaces(rep.Results[n-1].Violations, printed)
	}
	if rep.Retiring || rep.Bloated {
		c.Close()
	}
	if rep.Error == "" {
		return rep, nil, nil
	}
	err := errors.New(rep.Error + quote(printed))
	if rep.Refused {
		return rep, nil, noQueueError{err}
	}
	return rep, nil, c.pool.fail(err)
}

// noQueueError is [run.ErrNoQueue] with the message that a worker sent.
type noQueueError struct{ error }

func (noQueueError) Unwrap() error { return run.ErrNoQueue }

func (c *Client) ensureRunning() (err error) {
	if c.process != nil {
		return nil
	}
	command := c.pool.command.With(verbose)
	if c.journal != "" {
		_ = os.Remove(c.journal) // The scratch folder is removed later anyway.
	}
	if c.journal, err = newFile(command.Scratch, "journal"); err != nil {
		return err
	}
	if c.pool.cover {
		command = command.With("-test.coverprofile=" + c.journal + ".cover")
	}
	if c.process, err = start(c.pool.halted, command, serveMode, journalEnv+"="+c.journal); err != nil {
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
	const advice = "\nconform runs the test many times, in several processes at once; use --jobs 1 to run one process at a time"
	switch end := c.stop(); {
	case !inTime:
		return fmt.Errorf("a worker's test did not call props.Check or fuzz.Run within %s%s%s", startLimit, quote(end.printed), advice)
	case errors.Is(err, errEnded):
		return cmp.Or(end.notTargetsBug(), errors.New(end.describe("before its test called props.Check or fuzz.Run, a worker")+advice))
	default:
		return err
	}
}
