package worker

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"
)

// startLimit bounds the wait for a hello.
const startLimit = 5 * time.Minute

// Discovery is what came of running the tests of a binary.
type Discovery struct {
	// Hellos has one for each test that called the library.
	Hellos []Hello
	// Skipped says that a test or a subtest skipped.
	Skipped bool
	// Passed says that the tests ran to their end, and that none failed.
	Passed bool
	// Account says how the tests ended, and what they printed.
	Account string
}

var (
	skip    = regexp.MustCompile(`(?m)^ *--- SKIP: `)
	summary = regexp.MustCompile(`(?m)^(PASS|FAIL)$`)
)

// Discover runs a test binary, in which each call of the library says hello and returns.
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
		return d, fmt.Errorf("its tests did not end within %s%s\nname the one to run, as PACKAGE:TestName", startLimit, quote(end.printed))
	case !errors.Is(err, errEnded):
		return d, err
	}
	d.Skipped, d.Account = skip.MatchString(end.printed), end.describe("its tests")
	d.Passed = summary.MatchString(end.printed) && end.state.Success()
	return d, nil
}
