package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/trace"
)

// Discover runs a test binary, and returns the hello of each test in it that calls the library.
func Discover(ctx context.Context, c Command) (hellos []Hello, err error) {
	const limit = 5 * time.Minute
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("its tests did not end within %s; name the one to run as PACKAGE:TestName", limit))
	defer cancel()
	p, err := start(c.With("-test.short"), modeEnv+"="+helloMode)
	if err != nil {
		return nil, err
	}
	defer p.stop()
	defer context.AfterFunc(ctx, p.kill)()
	for {
		hello, err := p.greet()
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err == nil:
			hellos = append(hellos, hello)
		case !errors.Is(err, io.EOF):
			return nil, err
		case len(hellos) == 0 && fatal.MatchString(p.printed.String()):
			return nil, fmt.Errorf("its tests crash before any trace runs:\n%s", lastWords(p.printed.String()))
		default:
			return hellos, nil
		}
	}
}

// Client runs traces in a worker, and starts another whenever that one dies.
type Client struct {
	// Command must select a single test.
	Command Command
	// Scratch is a folder for the journal and, if Cover is set, for coverage profiles named *.cover.
	Scratch string
	Cover   bool
	// Deaths counts the workers that crashed or hung while exploring.
	Deaths int

	process *process
	journal string
}

// Run implements session.Runner.
func (c *Client) Run(t trace.Trace, opts driver.Options) (finding.Result, error) {
	rep, death, err := c.call(request{Trace: &t, Options: opts})
	if death != nil {
		return death.result(t), nil
	}
	return rep.Result, err
}

// Explore runs part of a slice, and returns the index at which to go on.
func (c *Client) Explore(slice Slice, opts driver.Options) (result finding.Result, next int, err error) {
	rep, death, err := c.call(request{Slice: &slice, Options: opts})
	if death != nil || rep.Result.Abandoned {
		c.Deaths++
	}
	if death == nil {
		return rep.Result, rep.Next, err
	}
	index, t, err := ReadJournal(c.journal)
	if err != nil {
		return result, 0, fmt.Errorf("a worker died outside any trace (%s):\n%s", death.how, death.words)
	}
	result = death.result(t)
	result.Tally.Traces = index + 1 - slice.From
	return result, index + 1, nil
}

// Close ends the worker, if there is one.
func (c *Client) Close() {
	if c.process != nil {
		c.process.stop()
		c.process = nil
	}
}

func (c *Client) call(req request) (reply, *death, error) {
	if err := c.ensureRunning(); err != nil {
		return reply{}, nil, err
	}
	p := c.process
	_ = json.NewEncoder(p.stdin).Encode(req) // If the worker has died, receive says how.
	rep, err := receive[reply](p)
	if errors.Is(err, io.EOF) {
		c.process = nil
		return rep, &death{printed: p.printed.String(), words: lastWords(p.printed.String()), how: p.stop()}, nil
	}
	rep.Result.Violations = nameRaces(rep.Result.Violations, p.printed.String())
	if rep.Retiring {
		c.Close()
	}
	if rep.Error != "" {
		err = errors.New(rep.Error)
	}
	return rep, nil, err
}

func (c *Client) ensureRunning() error {
	if c.process != nil {
		return nil
	}
	journal, err := os.CreateTemp(c.Scratch, "journal")
	if err != nil {
		return err
	}
	if c.journal = journal.Name(); journal.Close() != nil {
		return fmt.Errorf("cannot write to %s", c.Scratch)
	}
	command := c.Command
	if c.Cover {
		command = command.With("-test.coverprofile=" + c.journal + ".cover")
	}
	p, err := start(command, modeEnv+"="+serveMode, journalEnv+"="+c.journal)
	if err != nil {
		return err
	}
	if _, err := p.greet(); err != nil {
		printed := p.printed.String()
		return fmt.Errorf("a worker did not start (%s): %w\n%s", p.stop(), err, lastWords(printed))
	}
	c.process = p
	return nil
}

// death is the end of a worker in the middle of a request.
type death struct{ how, printed, words string }

func (d *death) result(t trace.Trace) finding.Result {
	crash := finding.Violation{ID: check.Panic.ID("in-background"), Trace: t, About: "the target", Want: "a clean run", Got: d.how, Details: d.words}
	if fatal.MatchString(d.words) {
		crash.Got, _, _ = strings.Cut(d.words, "\n")
	}
	// The detector may have reported the race that then killed the process.
	return finding.Result{Violations: append(racesIn(d.printed, t), crash), Tally: finding.Tally{Traces: 1}}
}

var fatal = regexp.MustCompile(`(?m)^(panic|fatal error): `)

// lastWords returns the start of a crash's message or, if there is none, the end of the output.
func lastWords(printed string) string {
	const most = 30
	if at := fatal.FindStringIndex(printed); at != nil {
		lines := strings.SplitN(printed[at[0]:], "\n", most+1)
		return strings.Join(lines[:min(len(lines), most)], "\n")
	}
	lines := strings.Split(strings.TrimSpace(printed), "\n")
	return strings.Join(lines[max(len(lines)-most, 0):], "\n")
}
