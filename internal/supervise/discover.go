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

// discovery finds the test in a test binary that calls props.Check or fuzz.Run.
type discovery struct {
	command worker.Command
	spec    build.Spec
	fuzzing bool
}

// choose returns the first message of the test to run. ambiguous is true if conform replay would need the test's name to find it.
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
			return hello, false, fmt.Errorf("%s calls the library, but another test, which may call it too, failed or did not finish: %s\n"+
				"name the test to run, as in %s:%[1]s", chosen[0].Test.Name, found.Output, d.spec.Path)
		}
		replayable := discovery{command: d.command, spec: d.spec}.suitable(found)
		return chosen[0], d.spec.Test == "" && len(replayable) != 1, nil
	default:
		return hello, false, fmt.Errorf("both %s and %s call the library; name one, as in %s:%[1]s", chosen[0].Test.Name, chosen[1].Test.Name, d.spec.Path)
	}
}

// runTests runs the named test, or else every test. It does not pass -short, which could hide a second test that calls the library.
func (d discovery) runTests(ctx context.Context) (worker.Discovery, error) {
	if d.spec.Test != "" {
		return worker.Discover(ctx, d.command.With(runOnly(d.spec.Test)))
	}
	return worker.Discover(ctx, d.command)
}

// suitable returns the fuzz functions when fuzzing, and otherwise the tests. If there is no such test it falls back to the fuzz
// functions, unless a test failed or was skipped and so may not have reached its call of the library.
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
		return fmt.Errorf("no test reached its call of %s: %s\nfix that, so that go test -v runs the check; "+
			"if an unrelated test is failing, select the right test with PACKAGE:TestName", call, found.Output)
	}
	err := build.ErrNoTest
	if len(found.Hellos) > 0 {
		err = errNoFuzz
	} else if d.spec.Test != "" {
		err = fmt.Errorf("the package has no %s that calls props.Check or fuzz.Run", usertext.Clip(d.spec.Test))
	}
	if found.Skipped {
		return fmt.Errorf("%w\nor the test that calls it was skipped: %s", err, found.Output)
	}
	return err
}

var errNoFuzz = errors.New("no fuzz function in the package calls fuzz.Run; add to a _test.go file:\n" +
	"\tfunc FuzzConform(f *testing.F) { fuzz.Run(f, target.Target{New: newAdapter}) }")

func runOnly(test string) string {
	var levels []string
	for level := range strings.SplitSeq(test, "/") {
		levels = append(levels, "^"+regexp.QuoteMeta(level)+"$")
	}
	return "-test.run=" + strings.Join(levels, "/")
}
