package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// maxGoroutines is the number of goroutines at which a worker is replaced, before a leaking target uses up the memory.
const maxGoroutines = 2000

// maxRuntimeMemory is how much memory Go's runtime may hold outside the heap before a worker is replaced. In virtual time, Go 1.26
// leaks a few bytes there for each use of a sync.WaitGroup, which adds up to 7 kB for a trace of a whole scheduler.
const maxRuntimeMemory = 16 << 20

func runtimeMemory() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/other:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// Serve makes a test act as a worker. It sends a [Hello], and then answers conform's requests until the request pipe closes.
func Serve(t *testing.T, tgt target.Target, test Test) {
	hello := Hello{Protocol: protocol(), Test: test}
	runner, err := newRunner(t, tgt)
	if err != nil {
		hello.Error = err.Error()
	} else {
		hello.Info = runner.Info
	}
	send(t, hello)
	if err != nil || supervisor.mode == helloMode {
		return
	}
	journal, err := openJournal(os.Getenv(journalEnv))
	if err != nil {
		t.Fatal(err)
	}
	// This heap ballast makes garbage collection rarer for a target with a small heap, and costs a large target little.
	defer runtime.KeepAlive(make([]byte, 4<<20))
	s := &server{t: t, runner: runner, journal: journal}
	for requests := json.NewDecoder(supervisor.requests); requests.More(); {
		var req request
		if err := requests.Decode(&req); err != nil {
			t.Fatal(err)
		}
		rep := s.answer(req)
		send(t, rep)
		if rep.Retiring {
			os.Exit(1)
		}
	}
}

func newRunner(t *testing.T, tgt target.Target) (*run.Runner, error) {
	if t.Failed() {
		return nil, errors.New("the test failed before it called props.Check or fuzz.Run; fix that failure first")
	}
	tgt, err := WithObjects(tgt)
	if err != nil {
		return nil, err
	}
	return run.New(t, tgt)
}

func send[M Hello | reply](t *testing.T, message M) {
	if err := json.NewEncoder(supervisor.replies).Encode(message); err != nil {
		t.Fatal(err)
	}
}

type server struct {
	t       *testing.T
	runner  *run.Runner
	journal *journal
	block   block
}

func (s *server) answer(req request) (rep reply) {
	var err error
	switch {
	case req.Write:
		for i := req.Slice.From; i < req.Slice.To; i++ {
			rep.Written = append(rep.Written, s.block.traceAt(s.runner.Info, *req.Slice, i))
		}
	case req.Batch != nil:
		rep.Results, rep.Result, err = s.runAll(req.Batch, req.Options)
	case req.Slice != nil:
		rep.Result, rep.Next, err = s.explore(*req.Slice, req.Options)
	default:
		rep.Result, err = s.run(*req.Trace, req.Options)
	}
	if err != nil {
		rep.Error, rep.Refused = err.Error(), errors.Is(err, run.ErrNoQueue)
	}
	// Exit after an error too: a failed test stays failed, so this worker could not detect a second t.Error.
	rep.Retiring = err != nil && !rep.Refused || rep.Result.Abandoned || runtime.NumGoroutine() > maxGoroutines
	rep.Bloated = runtimeMemory() > maxRuntimeMemory
	return rep
}

func (s *server) run(t trace.Trace, opts run.Options) (check.Result, error) {
	result, err := CatchMisuse(s.runner.Run(s.t, t, opts))
	// The runner does not notice a t.Error that came between two traces, or during a trace that hung.
	if run.Failed(s.t) && (err == nil || errors.Is(err, run.ErrNoQueue)) {
		return check.Result{}, errors.New("the adapter failed the test")
	}
	return result, err
}

func (s *server) explore(slice TraceRange, opts run.Options) (sum check.Result, next int, err error) {
	deadline := time.Now().Add(slice.Time)
	opts.Ignorable = slice.Seen
	for next = slice.From; next < slice.To; {
		t := s.block.traceAt(s.runner.Info, slice, next)
		if err := s.journal.noteIndex(next); err != nil {
			return sum, next, err
		}
		result, err := s.run(t, opts)
		if err != nil {
			return sum, next, fmt.Errorf("%w\nin this trace:\n%s", err, indent(t.String()))
		}
		next++
		sum.Tally.Add(&result.Tally)
		sum.Abandoned = result.Abandoned
		sum.Violations = slices.DeleteFunc(result.Violations, func(v check.Violation) bool { return slice.Seen.Has(&v) })
		if len(sum.Violations) > 0 || sum.Abandoned || !time.Now().Before(deadline) {
			break
		}
	}
	return sum, next, nil
}
