package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/trace"
)

const fuzzEnv = "QUEUECONFORM_FUZZ"

// FuzzConfig holds the instructions that `conform fuzz` gives to the processes of Go's fuzzer. Those processes answer through files,
// because the fuzzer uses their standard input and output.
type FuzzConfig struct {
	// Options holds no known findings. Instead, Ignorable matches every violation at which the fuzzer must not stop.
	Options   session.Options
	Ignorable check.Filter
	// Avoid is taken out of every trace. It holds the triggers of hangs that are reported already, since a hang ends the fuzzer.
	Avoid []*check.Trigger
	Seed  uint64
	// Base, if set, is the command that starts a worker of the base. The fuzzer does not stop at a violation that the base has too.
	Base *Command
	// Dir is the folder for the processes' answers. Home is the working folder that the test needs, or "" if any will do.
	Dir, Home string

	journal *journal
}

// Fuzz runs Go's fuzzer until it stops or the run is interrupted, and returns its output. The error is nil if the fuzzer passed.
func (pool *Pool) Fuzz(order *FuzzConfig, args ...string) (printed string, err error) {
	order.Home = pool.command.Dir
	data, err := json.Marshal(order)
	if err != nil {
		return "", err
	}
	path := order.Dir + ".order"
	if err := os.WriteFile(path, data, 0o644); err != nil {
		return "", err
	}
	p, err := start(pool.halted, pool.command.With(args...), fuzzMode, fuzzEnv+"="+path)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(pool.run, p.interrupt)()
	<-p.exited
	end := p.stop()
	if !end.state.Success() {
		err = errors.New(end.describe("the fuzzer"))
	}
	return end.printed, err
}

// Command returns the command that starts the pool's workers.
func (pool *Pool) Command() *Command { return &pool.command }

// WithBase returns the runner for a fuzzer process: target itself or, if there is a base, target paired with a worker of the base.
// The base's worker ends when this process does.
func (o *FuzzConfig) WithBase(target session.Runner) session.Runner {
	if o.Base == nil {
		return target
	}
	command := *o.Base
	command.Env = append(command.Env, fuzzEnv+"=")
	return session.Pair{Target: target, Base: NewPool(context.Background(), command, false).Client()}
}

// TakeFuzzConfig returns the instructions from `conform fuzz`, or nil under plain `go test`.
//
// Go's fuzzer saves a failing input under its working folder, which must not be the user's package. So in the process that
// coordinates the fuzzer, TakeFuzzConfig also changes the working folder to the order's Dir.
func TakeFuzzConfig(f *testing.F) *FuzzConfig {
	if supervisor.mode == fuzzMode {
		f.Chdir(fuzzOrder.Dir)
	}
	return fuzzOrder
}

// fuzzOrder is read at start-up, so that the fuzzer's child processes move from Dir back to Home before any test code runs.
var fuzzOrder = func() (order *FuzzConfig) {
	path := os.Getenv(fuzzEnv)
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &order)
	}
	if err == nil && order.Home != "" {
		err = os.Chdir(order.Home)
	}
	if err != nil {
		log.Fatalf("%s: %v", fuzzEnv, err)
	}
	return order
}()

// CatchMisuse returns its arguments, unless the adapter used the *testing.F inside the fuzz function. Package testing panics at
// that, and CatchMisuse turns the resulting violation into an error, since the queue is not to blame.
func CatchMisuse(result check.Result, err error) (check.Result, error) {
	for _, v := range result.Violations {
		if strings.Contains(v.Got, "was called inside the fuzz target") {
			return check.Result{Abandoned: result.Abandoned},
				fmt.Errorf("the adapter may not use the *testing.F while a trace runs; have it return an error instead\n%s\n%s", v.Got, v.Details)
		}
	}
	return result, err
}

func (o *FuzzConfig) path(extension string) string {
	return filepath.Join(o.Dir, fmt.Sprintf("%d.%s", os.Getpid(), extension))
}

// WithoutHangs returns a trace with everything in Avoid taken out.
func (o *FuzzConfig) WithoutHangs(t trace.Trace) (_ trace.Trace, err error) {
	for _, trigger := range o.Avoid {
		if t, _, err = trigger.Remove(t); err != nil {
			return t, err
		}
	}
	return t, nil
}

// Note writes the trace that is about to run to a file, so that conform can find the trace if this process crashes.
func (o *FuzzConfig) Note(t trace.Trace) (err error) {
	if o.journal == nil {
		if o.journal, err = openJournal(o.path("journal")); err != nil {
			return err
		}
	}
	return o.journal.note(t)
}

// Keep writes violations to a file, from which conform reads them with Collect.
func (o *FuzzConfig) Keep(violations []check.Violation) error {
	data, err := json.Marshal(violations)
	if err != nil {
		return err
	}
	return os.WriteFile(o.path("found"), data, 0o644)
}

// Collect returns the violations that the fuzzer's processes wrote with Keep, and the last trace that each process ran. It ignores
// a file that a dying process left incomplete.
func (o *FuzzConfig) Collect() (violations []check.Violation, last []trace.Trace, err error) {
	entries, err := os.ReadDir(o.Dir)
	for _, entry := range entries {
		path := filepath.Join(o.Dir, entry.Name())
		var kept []check.Violation
		if t, err := readTrace(path); err == nil {
			last = append(last, t)
		} else if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &kept) == nil {
			violations = append(violations, kept...)
		}
	}
	return violations, last, err
}
