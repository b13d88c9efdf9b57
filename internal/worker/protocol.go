// Package worker runs a target in a process of its own, so that its crash is only a finding.
//
// A worker is a Go test binary whose test calls the library. It leads a process
// group of its own, so no signal for the supervisor reaches it. Requests and replies
// are JSON, each on a pipe of its own, and what the target prints goes to a file.
//
// [Discover], [Crew] and [Client] are the supervisor's side, and [Serve] is the worker's.
package worker

import (
	"fmt"
	"hash/fnv"
	"time"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/session"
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
	// oldMarker starts a hello of protocol 2, which came on standard output.
	oldMarker = "@queueconform "
)

// protocol names the version of these messages. Tallies go by index, so it also covers the tables.
func protocol() string {
	h := fnv.New32a()
	for _, rule := range check.All() {
		_, _ = fmt.Fprintln(h, rule.Name, rule.Needs) // A hash cannot fail.
	}
	for c := range condition.All() {
		_, _ = fmt.Fprintln(h, c)
	}
	return fmt.Sprintf("4-%08x", h.Sum32())
}

// Test is a test or fuzz function that calls the library, with the options that it gives.
type Test struct {
	Name string
	// Known holds the ids of the findings that the test itself accepts, and Entries the files of more.
	Known   []string
	Entries []session.File
	// KnownDirs are the folders that those files are from.
	KnownDirs []string
	Scope     profile.Scope
	NoCorpus  bool
	// Out is empty unless the test chooses a folder.
	Out string
}

// Hello is a worker's first message.
type Hello struct {
	Protocol string
	Test     Test
	Profile  profile.Profile
	Error    string
}

// Source is what writes a slice's traces.
type Source int

// The generator, and two baselines for it.
const (
	Guided Source = iota
	Unguided
	// Uniform decodes random bytes.
	Uniform
)

// Slice is a stretch of one block of generated traces.
type Slice struct {
	Seed            uint64
	Block, From, To int
	Scope           profile.Scope
	Source          Source
	// Avoid holds what each of some faults needs, for the generator to steer around them.
	Avoid []marks.Set
	// The worker replies at the first violation that is not in Seen, or once Time has passed.
	Seen finding.Filter
	Time time.Duration
}

// request holds a Trace, a Slice or a Batch.
type request struct {
	Trace *trace.Trace
	Slice *Slice
	Batch *Batch
	// Write asks for the slice's traces, and not to run them.
	Write   bool
	Options driver.Options
}

type reply struct {
	// Result sums up a whole slice, and Next is the index at which that stopped.
	Result finding.Result
	Next   int
	// Results are those of the first traces of a batch, and Written the traces that were asked for.
	Results []finding.Result
	Written []trace.Trace
	// Retiring says that the worker exits after this reply.
	Retiring bool
	Error    string
	// Refused says that the error is driver.ErrNoQueue, which a shrinker may provoke and pass over.
	Refused bool
}
