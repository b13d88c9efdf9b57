package run_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

// provoke runs a trace that deletes a gated pod, which makes a target from faulty.Calling call its function.
func provoke(t *testing.T, tgt target.Target, timeout time.Duration) (check.Result, error) {
	t.Helper()
	runner, err := run.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	tr, err := trace.Parse("test", []byte("add a gates\ndelete a\n"))
	if err != nil {
		t.Fatal(err)
	}
	return runner.Run(t, tr, run.Options{HangTimeout: timeout})
}

// shortTimeout is the hang timeout for targets that are meant to hang.
const shortTimeout = 300 * time.Millisecond

func locatedIDs(result check.Result) string {
	var list []string
	for _, v := range result.Violations {
		list = append(list, v.ID+" in "+v.Where)
	}
	return strings.Join(list, ", ")
}

func TestAPanicNamesItsFunctionAndLine(t *testing.T) {
	var b faulty.Bugs
	for _, c := range []struct {
		bug   func()
		where string
	}{{b.WriteNilMap, "Bugs.WriteNilMap"}, {b.PanicTwice, "Bugs.WriteNilMap"}, {b.Relay, "Bugs.askToExit"}} {
		result, err := provoke(t, faulty.Calling(c.bug), 0)
		if err != nil || locatedIDs(result) != "crash/panic:in-call in "+c.where {
			t.Fatalf("got %q and %v, want a panic in %s", locatedIDs(result), err, c.where)
		}
		if line := result.Violations[0].Line; !regexp.MustCompile(`^places\.go:\d+$`).MatchString(line) {
			t.Errorf("the line in %s is %q", c.where, line)
		}
	}
}

func TestEachFunctionThatLeaksIsASeparateViolation(t *testing.T) {
	var b faulty.Bugs
	result, err := provoke(t, faulty.Calling(func() { go b.Doze(); go b.Block(); go b.Block() }), 0)
	if got := locatedIDs(result); err != nil || got != "crash/leak:goroutine in Bugs.Block, crash/leak:goroutine in Bugs.Doze" {
		t.Errorf("got %q and %v", got, err)
	}
}

// freezeAfter stops virtual time once stop is closed, so that an abandoned queue's timers use no more processor time.
func freezeAfter(stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			new(faulty.Bugs).LockTwice()
		default:
			time.Sleep(time.Hour)
		}
	}
}

func TestAHangNamesItsFunction(t *testing.T) {
	type stop = <-chan struct{}
	for name, c := range map[string]struct {
		bug   func(*faulty.Bugs, stop)
		where string
	}{
		"a deadlock":                  {func(b *faulty.Bugs, _ stop) { b.LockTwice() }, "Bugs.LockTwice"},
		"a deadlock beside a sleeper": {func(b *faulty.Bugs, _ stop) { go b.Doze(); b.LockTwice() }, "Bugs.LockTwice"},
		"a background deadlock":       {func(b *faulty.Bugs, _ stop) { go b.Block(); go b.Doze(); go b.LockTwice() }, "Bugs.LockTwice"},
		"a blocked call":              {func(b *faulty.Bugs, s stop) { go freezeAfter(s); b.Block() }, "Bugs.Block"},
		"a spin beside a sleeper":     {func(b *faulty.Bugs, s stop) { go b.Doze(); b.Spin(s) }, "Bugs.Spin"},
		"a background spin":           {func(b *faulty.Bugs, s stop) { go b.Spin(s) }, "Bugs.Spin"},
	} {
		t.Run(name, func(t *testing.T) {
			done := t.Context().Done()
			result, err := provoke(t, faulty.Calling(func() { c.bug(&faulty.Bugs{}, done) }), shortTimeout)
			if err != nil || locatedIDs(result) != "crash/hang:stuck in "+c.where || result.Violations[0].Line != "" {
				t.Errorf("got %+v and %v", result.Violations, err)
			}
		})
	}
}
