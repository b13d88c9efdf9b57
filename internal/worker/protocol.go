// Package worker runs a target in a process of its own, so that its crash is only a finding.
//
// A worker is a Go test binary whose test calls the library. It leads a process
// group of its own, so no signal for the supervisor reaches it. Requests and replies
// are JSON, each on a pipe of its own, and what the target prints goes to a file.
//
// [Discover], [Pool] and [Client] are the supervisor's side, and [Serve] is the worker's.
package worker

import (
	"fmt"
	"hash/fnv"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/trace"
)

const (
	// modeEnv tells a test to serve requests, only to say hello, or to run Go's fuzzer.
	modeEnv                        = "QUEUECONFORM_WORKER"
	serveMode, helloMode, fuzzMode = "serve", "hello", "fuzz"
	// pipesEnv holds the descriptors of the pipes for requests and replies.
	pipesEnv = "QUEUECONFORM_PIPES"
	// journalEnv names the file in which a worker notes each trace before it runs it.
	journalEnv = "QUEUECONFORM_JOURNAL"
)

// protocol names the version of these messages. Tallies go by index, so it also covers the tables.
func protocol() string {
	h := fnv.New32a()
	for _, rule := range check.All() {
		_, _ = fmt.Fprintln(h, rule.Name, rule.Needs) // A hash cannot fail.
	}
	for c := range contract.Conditions() {
		_, _ = fmt.Fprintln(h, c)
	}
	return fmt.Sprintf("5-%08x", h.Sum32())
}

// Test is a test or fuzz function that calls the library, with the options that it gives.
type Test struct {
	Name string
	// Known holds the ids of the findings that the test itself accepts, and Entries the files of more.
	Known   []string
	Entries []session.File
	// KnownDirs are the folders that those files are from.
	KnownDirs []string
	Scope     capability.Scope
	NoCorpus  bool
	// Out is empty unless the test chooses a folder.
	Out string
}

// Hello is a worker's first message.
type Hello struct {
	Protocol string
	Test     Test
	Info     capability.Info
	Error    string
}

// Source is what writes a slice's traces.
type Source int

// The generator, and a baseline for it.
const (
	Generated Source = iota
	// Uniform decodes random bytes.
	Uniform
)

// Slice is a stretch of one block of generated traces.
type Slice struct {
	Seed            uint64
	Block, From, To int
	Scope           capability.Scope
	Source          Source
	// The worker replies at the first violation that is not in Seen, or once Time has passed.
	Seen check.Filter
	Time time.Duration
}

// request holds a Trace, a Slice or a Batch.
type request struct {
	Trace *trace.Trace
	Slice *Slice
	Batch *Batch
	// Write asks for the slice's traces, and not to run them.
	Write   bool
	Options run.Options
}

type reply struct {
	// Result sums up a whole slice, and Next is the index at which that stopped.
	Result check.Result
	Next   int
	// Results are those of the first traces of a batch, and Written the traces that were asked for.
	Results []check.Result
	Written []trace.Trace
	// Retiring says that the worker exits after this reply.
	Retiring bool
	Error    string
	// Refused says that the error is run.ErrNoQueue, which a shrinker may provoke and pass over.
	Refused bool
}
