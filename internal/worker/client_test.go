//go:build unix

package worker

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/run"
)

func TestACrashThatTheTraceReproducesIsAFinding(t *testing.T) {
	for scenario, want := range map[string]string{"crash": "panic: boom", "exit": "exit status 3"} {
		client := clientFor(t.Context(), t, scenario)
		result, err := provoke(client)
		if v := result.Find("crash/panic:in-background"); err != nil || v == nil || v.Got != want || client.pool.Err() != nil {
			t.Errorf("%s: got %+v, %v", scenario, result.Violations, err)
		}
	}
}

func TestAFailureThatIsNotTheTargetsEndsTheRunWithItsCause(t *testing.T) {
	for scenario, wants := range map[string][]string{
		"killed":             {"signal: killed", "from outside"},
		"terminated":         {"signal: terminated", "from outside"},
		"crash once":         {"panic: boom", "delete ", "without a crash"},
		"crash in the suite": {"panic: boom", "bug in queueconform"},
		"error":              {"t.Error", "the adapter's own words"},
		"fatal":              {"t.Fatal", "the adapter's own words"},
		"skip":               {"t.Skip", "the adapter's own words"},
	} {
		t.Run(scenario+" in a trace", func(t *testing.T) {
			client := clientFor(t.Context(), t, scenario)
			result, err := provoke(client)
			if len(result.Violations) > 0 {
				t.Errorf("found %+v", result.Violations)
			}
			mentions(t, err, wants...)
			mentions(t, client.pool.Err(), wants...)
		})
		t.Run(scenario+" in a slice", func(t *testing.T) {
			result, _, err := clientFor(t.Context(), t, scenario).Explore(TraceRange{Seed: 1, To: 100, Time: time.Hour}, run.Options{})
			if len(result.Violations) > 0 {
				t.Errorf("found %+v", result.Violations)
			}
			mentions(t, err, wants...)
		})
	}
}

func TestAWorkerIsReplacedOnceItsRuntimeHoldsTooMuchMemory(t *testing.T) {
	for scenario, want := range map[string]bool{"nothing": false, "bloat": true} {
		client := clientFor(t.Context(), t, scenario)
		if _, err := provoke(client); err != nil || client.Deaths > 0 || want != (client.process == nil) {
			t.Errorf("%s: got the error %v and %d deaths; was the worker replaced: %t", scenario, err, client.Deaths, client.process == nil)
		}
	}
}

func TestARaceIsReportedEvenIfItsCrashDoesNotRecur(t *testing.T) {
	result, err := provoke(clientFor(t.Context(), t, "race once"))
	if err != nil || len(result.Violations) != 1 || result.Violations[0].ID != "race/data:Add+List" {
		t.Errorf("got %+v, %v", result.Violations, err)
	}
}

func TestAfterACrashTheWorkerRepliesAfterEveryTrace(t *testing.T) {
	client := clientFor(t.Context(), t, "crash")
	traces, survivors := 0, 0
	for slice := (TraceRange{Seed: 1, To: 60, Time: time.Hour}); slice.From < slice.To; {
		deaths := client.Deaths
		result, next, err := client.Explore(slice, run.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if deaths > 0 && next != slice.From+1 {
			t.Fatalf("after a death, one reply covered the traces %d to %d", slice.From, next)
		}
		traces, survivors, slice.From = traces+result.Tally.Traces, survivors+min(result.Tally.Steps, 1), next
	}
	if traces != 60 || client.Deaths < 2 || survivors == 0 {
		t.Errorf("counted %d traces, %d deaths and %d traces with steps", traces, client.Deaths, survivors)
	}
}

func TestLogsDoNotGarbleALargeReply(t *testing.T) {
	client := clientFor(t.Context(), t, "chatter")
	long := parse("add a\nadd b\n" + strings.Repeat("update a label\n", 1000))
	for range 5 {
		if result, err := client.Run(long, run.Options{Detail: true}); err != nil || len(result.Violations) > 0 || len(result.Frames) == 0 {
			t.Fatalf("got %d frames, %+v, %v", len(result.Frames), result.Violations, err)
		}
	}
}

func TestAnInterruptEndsAWorkerThatDoesNotAnswer(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	client := clientFor(ctx, t, "frozen")
	if err := client.ensureRunning(); err != nil {
		t.Fatal(err)
	}
	interrupt()
	if result, err := provoke(client); !errors.Is(err, ErrInterrupted) || len(result.Violations) > 0 || client.pool.Err() != nil {
		t.Errorf("got %+v, %v", result.Violations, err)
	}
}

func TestARequestToAFrozenWorkerTimesOut(t *testing.T) {
	fatal := parse("add a gates\ndelete a\n")
	_, death, err := clientFor(t.Context(), t, "frozen").call(request{Trace: &fatal}, time.Second/4)
	if death != nil {
		t.Error("the target is blamed")
	}
	mentions(t, err, "no answer")
}

// watchChildren creates $NOTE as a named pipe. Reading it gives EOF only when every child that leaveChild started has ended.
func watchChildren(t *testing.T, c Command) (path string) {
	path = c.Scratch + "/note"
	if err := syscall.Mkfifo(path, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheChildOfACrashedWorkerIsKilled(t *testing.T) {
	client := clientFor(t.Context(), t, "child")
	held := must(os.OpenFile(watchChildren(t, client.pool.command), os.O_RDONLY|syscall.O_NONBLOCK, 0))
	defer closeAll(held)
	if result, err := provoke(client); err != nil || len(result.Violations) != 1 {
		t.Errorf("got %+v, %v", result.Violations, err)
	}
	must(io.ReadAll(held))
}

func TestNoWorkerOutlivesItsSupervisor(t *testing.T) {
	command := commandFor(t, "stuck at the start")
	note := watchChildren(t, command)
	p := must(start(t.Context(), command, serveMode))
	defer p.stop()
	held := must(os.Open(note))
	defer closeAll(held)
	// The operating system closes this pipe when the supervisor is killed.
	if err := p.lifeline.Close(); err != nil {
		t.Fatal(err)
	}
	<-p.exited
	must(io.ReadAll(held))
}

func TestAWorkerHasItsOwnProcessGroup(t *testing.T) {
	client := clientFor(t.Context(), t, "nothing")
	must(provoke(client))
	if pid := client.process.cmd.Process.Pid; must(syscall.Getpgid(pid)) != pid {
		t.Error("the worker is in the supervisor's process group, so Ctrl-C would reach it")
	}
}

func TestATargetBuiltWithAnotherReleaseIsRefused(t *testing.T) {
	_, err := Discover(t.Context(), Command{Path: "/bin/sh", Args: []string{"-c", `echo '{"Protocol":"4-0"}' >&4`}, Scratch: t.TempDir()})
	mentions(t, err, "another release")
}
