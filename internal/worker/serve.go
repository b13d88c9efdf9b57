package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/search/codec"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// maxGoroutines retires a worker whose target leaks, before that uses up memory.
const maxGoroutines = 2000

// Serve answers a supervisor's requests until there are no more.
func Serve(t *testing.T, tgt target.Target, test Test) {
	hello := Hello{Protocol: protocol(), Test: test}
	d, err := newDriver(t, tgt)
	if err != nil {
		hello.Error = err.Error()
	} else {
		hello.Profile = d.Profile
	}
	send(t, hello)
	if err != nil || supervisor.mode == helloMode {
		return
	}
	journal, err := OpenJournal(os.Getenv(journalEnv))
	if err != nil {
		t.Fatal(err)
	}
	s := &server{t: t, driver: d, journal: journal}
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

func newDriver(t *testing.T, tgt target.Target) (*driver.Driver, error) {
	if t.Failed() {
		return nil, errors.New("the test failed before it called the library; put right what it reports")
	}
	return driver.New(t, tgt)
}

func send[M Hello | reply](t *testing.T, message M) {
	if err := json.NewEncoder(supervisor.replies).Encode(message); err != nil {
		t.Fatal(err)
	}
}

type server struct {
	t       *testing.T
	driver  *driver.Driver
	journal *Journal
	block   *block
}

func (s *server) answer(req request) (rep reply) {
	var err error
	if req.Slice != nil {
		rep.Result, rep.Next, err = s.explore(*req.Slice, req.Options)
	} else {
		rep.Result, err = s.run(*req.Trace, req.Options)
	}
	if err != nil {
		rep.Error, rep.Refused = err.Error(), errors.Is(err, driver.ErrNoQueue)
	}
	// A test that has failed stays so, and could not tell of a second failure.
	rep.Retiring = err != nil && !rep.Refused || rep.Result.Abandoned || runtime.NumGoroutine() > maxGoroutines
	return rep
}

func (s *server) run(t trace.Trace, opts driver.Options) (finding.Result, error) {
	result, err := CatchMisuse(s.driver.Run(s.t, t, opts))
	// The driver misses a failure between traces, or beside a hang. A data race fails the test too.
	if s.t.Failed() && !s.driver.Profile.Capabilities.Has(profile.RaceDetector) && (err == nil || errors.Is(err, driver.ErrNoQueue)) {
		return finding.Result{}, errors.New("the adapter failed the test")
	}
	return result, err
}

func (s *server) explore(slice Slice, opts driver.Options) (sum finding.Result, next int, err error) {
	deadline := time.Now().Add(slice.Time)
	for next = slice.From; next < slice.To; {
		t := s.traceAt(slice, next)
		if err := s.journal.Note(next, t); err != nil {
			return sum, next, err
		}
		result, err := s.run(t, opts)
		if err != nil {
			return sum, next, fmt.Errorf("%w\nin this trace:\n%s", err, indent(t.String()))
		}
		next++
		sum.Tally.Add(&result.Tally)
		sum.Abandoned = result.Abandoned
		sum.Violations = slices.DeleteFunc(result.Violations, func(v finding.Violation) bool { return slice.Seen.Has(v.ID, v.Marks) })
		if len(sum.Violations) > 0 || sum.Abandoned || !time.Now().Before(deadline) {
			break
		}
	}
	return sum, next, nil
}

// block is a generator part of the way through one block.
type block struct {
	seed         uint64
	number, next int
	source       *rand.Rand
	generator    *generate.Generator
}

// traceAt returns one trace of a block. Each depends on those before it, so a new worker writes them again.
func (s *server) traceAt(slice Slice, index int) (t trace.Trace) {
	b := s.block
	if b == nil || b.seed != slice.Seed || b.number != slice.Block || b.next > index {
		b = &block{
			seed: slice.Seed, number: slice.Block,
			source:    generate.Seeded(slice.Seed, slice.Block),
			generator: generate.New(s.driver.Profile, slice.Scope),
		}
		b.generator.Avoid(slice.Avoid)
		if slice.Source == Unguided {
			b.generator.Unguide()
		}
		s.block = b
	}
	for ; b.next <= index; b.next++ {
		if slice.Source == Uniform {
			t = codec.Fit(codec.Decode(codec.Mark(codec.Random(b.source)), s.driver.Profile.Own), s.driver.Profile, slice.Scope)
		} else {
			t = b.generator.Trace(b.source)
		}
	}
	return t
}
