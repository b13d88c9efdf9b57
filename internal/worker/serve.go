package worker

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/search/codec"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// maxGoroutines retires a worker whose target leaks, before that uses up memory.
const maxGoroutines = 2000

// Wanted reports whether this process was started as a worker.
func Wanted() bool { return os.Getenv(modeEnv) != "" }

// Serve answers a supervisor's requests until it closes standard input.
func Serve(t *testing.T, tgt target.Target, known []string) {
	// Ctrl-C reaches every process, and the supervisor still needs this one to finish its report.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	hello := Hello{Protocol: protocol(), Test: t.Name(), Known: known}
	d, err := driver.New(t, tgt)
	if err != nil {
		hello.Error = err.Error()
	} else {
		hello.Profile = d.Profile
	}
	if send(t, hello); err != nil || os.Getenv(modeEnv) == helloMode {
		return
	}
	journal, err := OpenJournal(os.Getenv(journalEnv))
	if err != nil {
		t.Fatal(err)
	}
	s := &server{t: t, driver: d, journal: journal}
	for requests := json.NewDecoder(os.Stdin); requests.More(); {
		var req request
		if err := requests.Decode(&req); err != nil {
			t.Fatal(err)
		}
		rep := s.answer(req)
		rep.Retiring = rep.Result.Abandoned || runtime.NumGoroutine() > maxGoroutines
		if send(t, rep); rep.Retiring {
			os.Exit(1)
		}
	}
}

func send[M Hello | reply](t *testing.T, message M) {
	data, err := json.Marshal(message)
	if err != nil {
		t.Fatal(err)
	}
	fmt.Printf("\n%s%s\n", marker, data)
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
		rep.Result, err = s.driver.Run(s.t, *req.Trace, req.Options)
	}
	if err != nil {
		rep.Error = err.Error()
	}
	return rep
}

func (s *server) explore(slice Slice, opts driver.Options) (sum finding.Result, next int, err error) {
	deadline := time.Now().Add(slice.Time)
	for next = slice.From; next < slice.To; {
		t := s.traceAt(slice, next)
		if err := s.journal.Note(next, t); err != nil {
			return sum, next, err
		}
		result, err := s.driver.Run(s.t, t, opts)
		next++
		sum.Tally.Add(&result.Tally)
		sum.Abandoned = result.Abandoned
		sum.Violations = slices.DeleteFunc(result.Violations, func(v finding.Violation) bool { return slices.Contains(slice.Seen, v.ID) })
		if err != nil || len(sum.Violations) > 0 || sum.Abandoned || time.Now().After(deadline) {
			return sum, next, err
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
		s.block = b
	}
	for ; b.next <= index; b.next++ {
		if slice.Uniform {
			t = codec.Fit(codec.Decode(codec.Random(b.source)), s.driver.Profile, slice.Scope)
		} else {
			t = b.generator.Trace(b.source)
		}
	}
	return t
}
