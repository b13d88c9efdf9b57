package main

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/build"
)

// upstream runs the queue package's own tests on mechanical mutants.
type upstream struct {
	binary, scratch string
	// tests is sorted by duration, quickest first.
	tests []test
}

type test struct {
	name    string
	took    time.Duration
	reached map[int]bool
}

// newUpstream builds upstream's tests in the same module as the suite's binary, and runs each once to see which mutants it reaches.
func newUpstream(ctx context.Context, suite build.Binary, scratch string) (*upstream, error) {
	u := &upstream{binary: filepath.Join(scratch, "upstream.test"), scratch: scratch}
	if _, err := output(ctx, filepath.Dir(suite.Path), "go", "test", "-mod=mod", "-c", "-vet=off", "-o", u.binary, suite.Measured); err != nil {
		return nil, err
	}
	names, err := output(ctx, scratch, u.binary, "-test.list=^Test")
	if err != nil {
		return nil, err
	}
	for name := range strings.FieldsSeq(names) {
		dir, err := folderFor(scratch, 0)
		if err != nil {
			return nil, err
		}
		began := time.Now()
		if err := u.run(ctx, dir, name, 10*time.Minute); err != nil {
			return nil, fmt.Errorf("with no mutant: %w", err)
		}
		reached, err := reachedIn(dir)
		if err != nil {
			return nil, err
		}
		u.tests = append(u.tests, test{name, time.Since(began), reached})
	}
	slices.SortFunc(u.tests, func(a, b test) int { return cmp.Compare(a.took, b.took) })
	return u, nil
}

func (u *upstream) run(ctx context.Context, dir, name string, limit time.Duration) error {
	_, err := output(ctx, dir, u.binary, "-test.run=^"+name+"$", "-test.failfast", "-test.timeout="+limit.String())
	return err
}

// kills reports whether any test fails or hangs with a mutant. It skips the tests that never reach the mutant.
func (u *upstream) kills(ctx context.Context, m mechanicalMutant) (bool, error) {
	dir, err := folderFor(u.scratch, m.number)
	if err != nil {
		return false, err
	}
	fails := func(t test) bool {
		return t.reached[m.number] && u.run(ctx, dir, t.name, 5*time.Second+4*t.took) != nil
	}
	return slices.ContainsFunc(u.tests, fails), ctx.Err()
}

func output(ctx context.Context, dir, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout), err
}
