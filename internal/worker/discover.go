package worker

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"
)

// startLimit is how long a test binary may take to send its Hello.
const startLimit = 5 * time.Minute

// Discovery is the result of [Discover].
type Discovery struct {
	// Hellos holds a Hello from each test that called props.Check or fuzz.Run.
	Hellos []Hello
	// Skipped is true if any test or subtest was skipped.
	Skipped bool
	// Passed is true if all the tests ran to the end and none failed.
	Passed bool
	// Output gives the binary's exit status and the end of its output, for an error message.
	Output string
}

var (
	skip    = regexp.MustCompile(`(?m)^ *--- SKIP: `)
	summary = regexp.MustCompile(`(?m)^(PASS|FAIL)$`)
)

// Discover runs a test binary to find the tests that can be workers. In this run, props.Check and fuzz.Run only send a [Hello].
func Discover(ctx context.Context, c Command) (d Discovery, err error) {
	limited, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	p, err := start(limited, c.With(verbose), helloMode)
	if err != nil {
		return d, err
	}
	hello, err := p.greet()
	for ; err == nil; hello, err = p.greet() {
		d.Hellos = append(d.Hellos, hello)
	}
	if !errors.Is(err, errEnded) {
		p.kill()
	}
	end := p.stop()
	switch {
	case ctx.Err() != nil:
		return d, ErrInterrupted
	case limited.Err() != nil:
		return d, fmt.Errorf("the package's tests did not end within %s%s\nname the test to run, as PACKAGE:TestName", startLimit, quote(end.printed))
	case !errors.Is(err, errEnded):
		return d, err
	}
	d.Skipped, d.Output = skip.MatchString(end.printed), end.describe("its tests")
	d.Passed = summary.MatchString(end.printed) && end.state.Success()
	return d, nil
}
