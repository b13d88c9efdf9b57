package supervise

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/usertext"
	"github.com/queueconform/queueconform/internal/worker"
)

// discovery finds the one test of a binary to run.
type discovery struct {
	command worker.Command
	spec    build.Spec
	fuzzing bool
}

// choose returns the hello of that test, and whether a replay would have to be told its name.
func (d discovery) choose(ctx context.Context) (hello worker.Hello, ambiguous bool, err error) {
	found, err := d.runTests(ctx)
	if err != nil {
		return hello, false, err
	}
	switch chosen := d.suitable(found); len(chosen) {
	case 0:
		return hello, false, d.explain(found)
	case 1:
		if isPackage := d.command.Dir != ""; isPackage && d.spec.Test == "" && !found.Passed {
			return hello, false, fmt.Errorf("%s calls the library, but another test failed or did not finish, and may hold a second check: %s\n"+
				"name the test to run, as in %s:%[1]s", chosen[0].Test.Name, found.Account, d.spec.Path)
		}
		replayable := discovery{command: d.command, spec: d.spec}.suitable(found)
		return chosen[0], d.spec.Test == "" && len(replayable) != 1, nil
	default:
		return hello, false, fmt.Errorf("both %s and %s call the library; name one, as in %s:%[1]s", chosen[0].Test.Name, chosen[1].Test.Name, d.spec.Path)
	}
}

// runTests runs the named test, or else all. It does not pass -short, under which a second check could skip unseen.
func (d discovery) runTests(ctx context.Context) (worker.Discovery, error) {
	if d.spec.Test != "" {
		return worker.Discover(ctx, d.command.With(only(d.spec.Test)))
	}
	return worker.Discover(ctx, d.command)
}

// suitable returns the fuzz functions for fuzzing, and otherwise the tests.
// A fuzz function stands in for a missing test, unless a test failed or skipped before it could call the library.
func (d discovery) suitable(found worker.Discovery) []worker.Hello {
	chosen := slices.DeleteFunc(slices.Clone(found.Hellos), func(h worker.Hello) bool { return strings.HasPrefix(h.Test.Name, "Fuzz") != d.fuzzing })
	if len(chosen) == 0 && !d.fuzzing && (d.spec.Test != "" || found.Passed && !found.Skipped) {
		return found.Hellos
	}
	return chosen
}

// explain says why no test is suitable.
func (d discovery) explain(found worker.Discovery) error {
	call := "props.Check"
	if d.fuzzing {
		call = "fuzz.Run"
	}
	if !found.Passed || found.Skipped && (d.spec.Test != "" || len(found.Hellos) > 0 && !d.fuzzing) {
		return fmt.Errorf("no test got as far as %s: %s\nput that right, until go test -v runs the check; "+
			"if another test is in the way, name the right one as PACKAGE:TestName", call, found.Account)
	}
	err := build.ErrNoTest
	if len(found.Hellos) > 0 {
		err = errNoFuzz
	} else if d.spec.Test != "" {
		err = fmt.Errorf("it has no %s that calls props.Check or fuzz.Run", usertext.Clip(d.spec.Test))
	}
	if found.Skipped {
		return fmt.Errorf("%w\nunless it is one that skipped: %s", err, found.Account)
	}
	return err
}

var errNoFuzz = errors.New("no fuzz function in the package calls fuzz.Run; add to a _test.go file:\n" +
	"\tfunc FuzzConform(f *testing.F) { fuzz.Run(f, target.Target{New: newAdapter}) }")

func only(test string) string {
	var levels []string
	for level := range strings.SplitSeq(test, "/") {
		levels = append(levels, "^"+regexp.QuoteMeta(level)+"$")
	}
	return "-test.run=" + strings.Join(levels, "/")
}
