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

// FuzzOrder is what a supervisor tells the processes of Go's fuzzer. They
// answer through files, since the fuzzer owns their input and output.
type FuzzOrder struct {
	// Options have no known findings. Passable holds all the failures at which the fuzzer does not stop.
	Options  session.Options
	Passable check.Filter
	Seed     uint64
	// Base, if set, starts the workers of a base. The fuzzer does not stop at a failure that the base shares.
	Base *Command
	// Dir is a folder for those files. Home is the one that the test runs in, or empty for any.
	Dir, Home string

	journal *Journal
}

// Fuzz runs Go's fuzzer until it stops or the run is interrupted, and returns what it printed.
// It has failed unless the error is nil.
func (c *Pool) Fuzz(order *FuzzOrder, args ...string) (printed string, err error) {
	order.Home = c.command.Dir
	data, err := json.Marshal(order)
	if err != nil {
		return "", err
	}
	path := order.Dir + ".order"
	if err := os.WriteFile(path, data, 0o644); err != nil {
		return "", err
	}
	p, err := start(c.halted, c.command.With(args...), fuzzMode, fuzzEnv+"="+path)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(c.run, p.interrupt)()
	<-p.exited
	end := p.stop()
	if !end.state.Success() {
		err = errors.New(end.describe("the fuzzer"))
	}
	return end.printed, err
}

// Command returns what starts one of the crew's workers.
func (c *Pool) Command() *Command { return &c.command }

// Beside returns a runner for a process of the fuzzer: the target's own, paired with a worker of the base if there is one.
// That worker ends with this process.
func (o *FuzzOrder) Beside(target session.Runner) session.Runner {
	if o.Base == nil {
		return target
	}
	command := *o.Base
	command.Env = append(command.Env, fuzzEnv+"=")
	return session.Pair{Target: target, Base: NewPool(context.Background(), command, false).Client()}
}

// TakeFuzzOrder returns this process's order, or nil if it has no supervisor.
//
// The fuzzer saves a failing input under its working folder, which must not be
// the user's. So the process that coordinates it moves to the order's folder.
func TakeFuzzOrder(f *testing.F) *FuzzOrder {
	if supervisor.mode == fuzzMode {
		f.Chdir(fuzzOrder.Dir)
	}
	return fuzzOrder
}

// fuzzOrder is read before the test's own code runs, to bring the coordinator's children back home.
var fuzzOrder = func() (order *FuzzOrder) {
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

// CatchMisuse turns the panic with which package testing refuses a call on
// a fuzz function's *testing.F into an error, since the queue is not to blame.
func CatchMisuse(result check.Result, err error) (check.Result, error) {
	for _, v := range result.Violations {
		if strings.Contains(v.Got, "was called inside the fuzz target") {
			return check.Result{Abandoned: result.Abandoned},
				fmt.Errorf("the adapter may not use the *testing.F while a trace runs; have it return an error instead\n%s\n%s", v.Got, v.Details)
		}
	}
	return result, err
}

func (o *FuzzOrder) path(kind string) string {
	return filepath.Join(o.Dir, fmt.Sprintf("%d.%s", os.Getpid(), kind))
}

// Note records the trace that is about to run.
func (o *FuzzOrder) Note(t trace.Trace) (err error) {
	if o.journal == nil {
		if o.journal, err = OpenJournal(o.path("journal")); err != nil {
			return err
		}
	}
	return o.journal.Note(t)
}

// Keep hands violations to the supervisor.
func (o *FuzzOrder) Keep(violations []check.Violation) error {
	data, err := json.Marshal(violations)
	if err != nil {
		return err
	}
	return os.WriteFile(o.path("found"), data, 0o644)
}

// Collect returns what the fuzzer's processes kept, and the trace that each ran last.
// It passes over a file that a dying process left unfinished.
func (o *FuzzOrder) Collect() (violations []check.Violation, last []trace.Trace, err error) {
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
