//go:build unix

package worker

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

// scenarios holds what this binary can do, as a worker, when a gated pod is deleted. $NOTE is a path that a scenario may use.
var scenarios = map[string]func(t *testing.T){
	"nothing": func(*testing.T) {},
	"crash":   func(*testing.T) { faulty.PanicInBackground("boom") },
	// This panic is in the suite's own code, since the test is in package worker.
	"crash in the suite": func(*testing.T) { go panic("boom") },
	"exit":               func(*testing.T) { fmt.Println("giving up"); os.Exit(3) },
	"crash once": func(*testing.T) {
		if os.Mkdir(os.Getenv("NOTE"), 0o755) == nil {
			faulty.PanicInBackground("boom")
		}
	},
	"race once": func(*testing.T) {
		if os.Mkdir(os.Getenv("NOTE"), 0o755) == nil {
			fmt.Print("WARNING: DATA RACE\nRead:\n  q.List()\n      q.go:1\n\nWrite:\n  q.Add()\n      q.go:2\n\n")
			faulty.PanicInBackground("boom")
		}
	},
	"killed":     func(*testing.T) { signalSelf(syscall.SIGKILL) },
	"terminated": func(*testing.T) { signalSelf(syscall.SIGTERM) },
	"frozen":     func(*testing.T) { signalSelf(syscall.SIGSTOP) },
	"error":      func(t *testing.T) { t.Error("the adapter's own words") },
	"fatal":      func(t *testing.T) { t.Fatal("the adapter's own words") },
	"skip":       func(t *testing.T) { t.Skip("the adapter's own words") },
	"child":      func(*testing.T) { leaveChild(); os.Exit(3) },
	// The runtime keeps finalizers outside the heap.
	"bloat": func(*testing.T) {
		for range maxRuntimeMemory / 32 {
			kept = append(kept, new(string))
			runtime.SetFinalizer(kept[len(kept)-1], func(*string) {})
		}
	},
}

var kept []*string

func signalSelf(signal syscall.Signal) {
	_ = syscall.Kill(os.Getpid(), signal)
	for {
		runtime.Gosched() // A sleep would take no time in the bubble.
	}
}

// leaveChild starts a child process that keeps the worker's output file and $NOTE open for writing.
func leaveChild() {
	child := exec.Command("sleep", "600")
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	child.ExtraFiles = []*os.File{must(os.OpenFile(os.Getenv("NOTE"), os.O_WRONLY, 0))}
	if err := child.Start(); err != nil {
		panic(err)
	}
}

func TestMain(m *testing.M) {
	if IsWorker() {
		testing.Main(regexp.MatchString, []testing.InternalTest{{Name: "TestConform", F: serve}}, nil, nil)
	}
	m.Run()
}

func serve(t *testing.T) {
	name := os.Getenv("SCENARIO")
	switch name {
	case "chatter":
		go func() {
			for range time.Tick(100 * time.Microsecond) {
				fmt.Fprint(os.Stderr, "a line with no end")
			}
		}()
	case "stuck at the start":
		leaveChild()
		time.Sleep(time.Hour)
	}
	Serve(t, faulty.Calling(func() {
		if scenario := scenarios[name]; scenario != nil {
			scenario(t)
		}
	}), Test{Name: t.Name()})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func commandFor(t *testing.T, scenario string) Command {
	scratch := t.TempDir()
	return Command{Path: must(os.Executable()), Scratch: scratch, Env: []string{"SCENARIO=" + scenario, "NOTE=" + scratch + "/note"}}
}

func clientFor(ctx context.Context, t *testing.T, scenario string) *Client {
	client := NewPool(ctx, commandFor(t, scenario), false).Client()
	t.Cleanup(client.Close)
	return client
}

func parse(text string) trace.Trace { return must(trace.Parse("test", []byte(text))) }

func provoke(client *Client) (check.Result, error) {
	return client.Run(parse("add a gates\ndelete a\n"), run.Options{})
}

func mentions(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q is not in the error: %v", want, err)
		}
	}
}
