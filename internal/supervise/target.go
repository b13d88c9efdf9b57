// Package supervise runs a session on a target's worker processes.
package supervise

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/spelling"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/trace"
)

// lazyCollector suits a worker, whose live heap is a few megabytes and is otherwise collected all the time.
const lazyCollector = "GOGC=400"

// Target is a built target, with a session that has not begun.
type Target struct {
	Name    string
	Session *session.Session

	binary  build.Binary
	options session.Options
	command worker.Command
	// test is the test or fuzz function that calls the library.
	test    string
	scratch string
	cover   bool
}

// Open asks a binary what it can do, and checks the options against that.
func Open(ctx context.Context, spec build.Spec, binary build.Binary, built build.Options, opts session.Options) (*Target, error) {
	t := &Target{Name: spec.Name, binary: binary, scratch: built.Scratch, cover: built.Cover}
	// One thread hands over between goroutines fastest, and the same way every time.
	t.command = worker.Command{Path: binary.Path, Dir: binary.Dir, Env: []string{"GOMAXPROCS=1", lazyCollector}}
	if built.Race {
		t.command.Env = []string{"GOMAXPROCS=2", lazyCollector, worker.RaceEnv}
	}
	discovery := t.command
	if spec.Test != "" {
		discovery = discovery.With(only(spec.Test))
	}
	hellos, err := worker.Discover(ctx, discovery)
	if err != nil {
		return nil, err
	}
	hello, err := t.choose(hellos, spec, built.Fuzz)
	if err != nil {
		return nil, err
	}
	opts.KnownIDs = slices.Concat(opts.KnownIDs, hello.Known)
	t.options = opts
	if t.Session, err = session.New(hello.Profile, opts); err != nil || len(opts.Scope.Features) == 0 {
		return t, err
	}
	// Only the target knows which of its feature gates depend on others.
	client := t.Client()
	defer client.Close()
	_, err = client.Run(trace.Trace{Settings: trace.DefaultSettings(), Steps: []trace.Step{{Op: trace.Pop}}}, t.Session.RunOptions())
	return t, err
}

// choose picks the one test to run: a fuzz function for fuzzing, and otherwise a test if there is one.
func (t *Target) choose(hellos []worker.Hello, spec build.Spec, fuzzing bool) (worker.Hello, error) {
	isFuzz := func(h worker.Hello) bool { return strings.HasPrefix(h.Test, "Fuzz") }
	chosen := slices.DeleteFunc(slices.Clone(hellos), func(h worker.Hello) bool { return isFuzz(h) != fuzzing })
	if len(chosen) == 0 && !fuzzing {
		chosen = hellos
	}
	switch {
	case len(hellos) == 0 && spec.Test != "":
		return worker.Hello{}, fmt.Errorf("it has no %s that calls props.Check or fuzz.Run", spelling.Clip(spec.Test))
	case len(hellos) == 0:
		return worker.Hello{}, build.ErrNoTest
	case len(chosen) == 0:
		return worker.Hello{}, errors.New("no fuzz function in the package calls fuzz.Run; add to a _test.go file:\n" +
			"\tfunc FuzzConform(f *testing.F) { fuzz.Run(f, target.Target{New: newAdapter}) }")
	case len(chosen) > 1:
		return worker.Hello{}, fmt.Errorf("both %s and %s call the library; name one, as in %s:%[1]s", testOf(chosen[0]), testOf(chosen[1]), spec.Path)
	}
	t.test = testOf(chosen[0])
	return chosen[0], nil
}

// testOf leaves out the seed that a fuzz function runs under.
func testOf(h worker.Hello) string { return strings.TrimSuffix(h.Test, "/seed#0") }

func only(test string) string {
	var levels []string
	for level := range strings.SplitSeq(test, "/") {
		levels = append(levels, `^\Q`+level+`\E$`)
	}
	return "-test.run=" + strings.Join(levels, "/")
}

// Client returns a runner with a worker of its own. The caller must close it.
func (t *Target) Client() *worker.Client {
	return &worker.Client{Command: t.command.With(only(t.test)), Scratch: t.scratch, Cover: t.cover}
}

// Report sums up the session. If the run fell short, shortfall says why. Every client must have been closed.
func (t *Target) Report(shortfall string) (r report.Report, err error) {
	if r = t.Session.Report(t.Name); shortfall != "" {
		r.Reason = shortfall
		r.Judge()
	}
	if t.cover {
		r.Coverage.Statements, err = t.statements()
	}
	return r, err
}
