// Command conform checks scheduling queues and scheduler plugins. docs/command.md is its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/usertext"
	"github.com/queueconform/queueconform/internal/worker"
)

// The exit statuses.
const (
	conforms  = 0
	found     = 1
	noVerdict = 2
)

// builtIn is the default target, whose adapter is linked into conform.
const builtIn = "impl"

type command struct {
	name, operands, summary string
	// flags lists the names of the command's flags, separated by spaces.
	flags string
	// minArgs and maxArgs limit the number of operands. A negative maxArgs means no limit.
	minArgs, maxArgs int
	run              func(*app, context.Context, []string) (status int, err error)
}

const (
	targetFlags = "config objects feature-gates invariants without skip race kube-version out json verbose "
	searchFlags = targetFlags + "seed time jobs known known-upstream base all-features set no-corpus "
)

var commands = []command{
	{"run", "[TARGET...]", "check targets with the built-in traces, then with random traces", searchFlags + "traces shard cover", 0, -1, (*app).run},
	{"replay", "TARGET PATH...", "run trace files, or folders of them, and show the state after each step", targetFlags + "known known-upstream base all-features set", 2, -1, (*app).replay},
	{"shrink", "TARGET FILE", "shorten a failing trace", targetFlags, 2, 2, (*app).shrink},
	{"fuzz", "[TARGET]", "search with Go's coverage-guided fuzzer, continuing after each finding", searchFlags, 0, 1, (*app).fuzz},
	{"merge", "REPORT...", "combine the JSON reports of shards into one report", "out json verbose", 1, -1, (*app).merge},
	{"init", "TARGET DIR", "write a Go test that checks a target, for you to adapt to your own code", "kube-version copy", 2, 2, (*app).init},
	{"rules", "", "list the rules", "json verbose", 0, 0, (*app).rules},
	{"version", "", "print the release of conform", "", 0, 0, (*app).version},
}

func main() {
	if worker.IsWorker() {
		serveImpl()
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	// Make a write to a closed pipe return an error, so that SIGPIPE cannot kill the run before its reports are saved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// A second signal kills the process at once, unless it comes within a second of the first: timeout(1) sends two.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	a := &app{progress: newProgress(os.Stderr), folders: map[string]*report.Folder{}}
	status, err := a.dispatch(ctx, os.Args[1:])
	if err := errors.Join(err, a.printErr); err != nil {
		a.printError(err)
		status = noVerdict
	}
	os.Exit(status)
}

// stopSignals returns the signals that stop a run. It leaves out SIGHUP if that is ignored, as under nohup.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// serveImpl runs this process as a worker for impl, so that checking impl needs no Go toolchain. It does not return.
func serveImpl() {
	test := testing.InternalTest{Name: "TestConform", F: func(t *testing.T) { worker.Serve(t, impl.Target(), worker.Test{Name: t.Name()}) }}
	testing.Main(func(_, _ string) (bool, error) { return true, nil }, []testing.InternalTest{test}, nil, nil)
}

func (a *app) dispatch(ctx context.Context, args []string) (int, error) {
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, usage())
		return noVerdict, nil
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) > 1 {
			return a.dispatch(ctx, []string{args[1], "--help"})
		}
		a.print(usage())
		return conforms, nil
	}
	if args[0] == "--version" {
		return a.version(ctx, nil)
	}
	var names []string
	for _, c := range commands {
		if names = append(names, c.name); c.name == args[0] {
			return a.execute(ctx, c, args[1:])
		}
	}
	return noVerdict, usertext.Unknown("command", args[0], names)
}

func (a *app) execute(ctx context.Context, c command, args []string) (int, error) {
	set := a.flags.define(c.name, strings.Fields(c.flags))
	synopsis := strings.TrimSpace("conform " + c.name + " " + c.operands)
	switch err := set.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		a.print(fmt.Sprintf("%s\n    %s\n\n%s", synopsis, c.summary, set.FlagUsages()))
		return conforms, nil
	case err != nil:
		return noVerdict, fmt.Errorf("%w; see conform %s --help", err, c.name)
	case set.NArg() < c.minArgs || c.maxArgs >= 0 && set.NArg() > c.maxArgs:
		return noVerdict, fmt.Errorf("usage: %s", synopsis)
	}
	if err := a.flags.check(set); err != nil {
		if a.flags.out != "" {
			err = errors.Join(err, report.Remove(a.flags.out))
		}
		return noVerdict, err
	}
	defer a.cleanUp()
	return c.run(a, ctx, set.Args())
}

func usage() string {
	var rows [][]string
	for _, c := range commands {
		rows = append(rows, []string{"  conform " + c.name + " " + c.operands, c.summary})
	}
	return "conform checks scheduling queues and scheduler plugins for lost, duplicated, stranded and miscounted pods.\n\n" + report.Table(rows) + `
A TARGET is the folder of a Go package with an adapter, or one of
  ` + strings.Join(build.Forms(), ", ") + `
The default is ` + builtIn + `, the queue that ships with the suite.

Exit status: 0 pass, 1 a new finding or a fixed known finding, 2 bad input or an inconclusive run.
"conform COMMAND --help" lists a command's flags.
`
}
