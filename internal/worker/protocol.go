// Package worker runs a target in a separate process, so that a crash of the target is only a finding.
//
// A worker is a Go test binary whose test calls props.Check or fuzz.Run. Its supervisor is the conform process that started it. The
// worker has its own process group, so Ctrl-C reaches only the supervisor. Requests and replies are JSON on two pipes, and the
// target's output goes to a file. [Discover], [Pool] and [Client] are the supervisor's side, and [Serve] is the worker's.
//
// [TestOptions] and [LocalSession] serve packages props and fuzz under plain `go test`, which has no workers.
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
	// modeEnv tells a test binary what to do: serve requests, only send a Hello, or run Go's fuzzer.
	modeEnv                        = "QUEUECONFORM_WORKER"
	serveMode, helloMode, fuzzMode = "serve", "hello", "fuzz"
	// pipesEnv holds the descriptors of the pipes for requests and replies.
	pipesEnv = "QUEUECONFORM_PIPES"
	// journalEnv names the file in which a worker records each generated trace's index before it runs the trace.
	journalEnv = "QUEUECONFORM_JOURNAL"
)

// protocol returns the version of the messages. It includes a hash of the lists of rules and conditions, since both sides must
// agree on those lists to read a tally.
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

// Test describes a test or fuzz function that calls props.Check or fuzz.Run, and the options that it passes.
type Test struct {
	Name string
	// Known holds the ids given to props.Known. Entries holds the known findings that were read from KnownDirs.
	Known   []string
	Entries []session.File
	// KnownDirs holds the folders given to props.KnownDir.
	KnownDirs []string
	Scope     capability.Scope
	NoCorpus  bool
	// Out is the folder given to props.Out, or "".
	Out string
}

// Hello is a worker's first message. It describes the test and the target's capabilities, or says why the target cannot run.
type Hello struct {
	Protocol string
	Test     Test
	Info     capability.Info
	Error    string
}

// Source says how the traces of a [TraceRange] are made.
type Source int

// The sources of traces. Generated is the suite's generator.
const (
	Generated Source = iota
	// Uniform decodes random bytes as fuzz inputs. It is the baseline that the generator is measured against.
	Uniform
)

// TraceRange is a range of generated traces: the indexes from From up to but not including To, in one numbered block of a seed.
type TraceRange struct {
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
	Slice *TraceRange
	Batch *TraceList
	// Write asks the worker to return the slice's traces without running them.
	Write   bool
	Options run.Options
}

type reply struct {
	// Result is the result of one trace, or the sum for a Slice or a Batch. Next is the index of a Slice's first trace not yet run.
	Result check.Result
	Next   int
	// Results holds a result for each trace of a Batch that ran. Written answers a request that has Write set.
	Results []check.Result
	Written []trace.Trace
	// Retiring says that the worker exits after this reply.
	Retiring bool
	// Bloated asks to be replaced by a new worker. Unlike a retiring worker, it ends normally, and so writes its coverage.
	Bloated bool
	Error   string
	// Refused is true if Error is run.ErrNoQueue. That does not end the run: shrinking may try settings that the target rejects.
	Refused bool
}
