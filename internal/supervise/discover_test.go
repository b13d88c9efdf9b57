package supervise

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/session"
)

const callsCheck = "props.Check()"

func TestWhichTestIsRun(t *testing.T) {
	for _, c := range []struct {
		userPackage
		test, name string
	}{
		{userPackage{tests: "TestUnrelated TestSkipFirst TestCorrect FuzzCorrect"}, "TestCorrect", "./a"},
		{userPackage{tests: "TestLong"}, "TestLong", "./a"},
		{userPackage{tests: "TestLong FuzzCorrect", source: callsCheck}, "TestLong", "./a"},
		{userPackage{tests: "TestLong TestCorrect", named: "TestLong"}, "TestLong", "./a"},
		{userPackage{tests: "LongMain TestCorrect"}, "TestCorrect", "./a"},
		{userPackage{tests: "TestUnrelated FuzzCorrect"}, "FuzzCorrect", "./a"},
		{userPackage{tests: "TestExit TestCorrect", named: "TestCorrect"}, "TestCorrect", "./a"},
		{userPackage{tests: "TestCorrect FuzzCorrect", fuzzing: true}, "FuzzCorrect", "./a"},
		// conform replay could not choose between the two tests, so the name must include the fuzz function.
		{userPackage{tests: "TestCorrect TestSecond FuzzCorrect", fuzzing: true}, "FuzzCorrect", "./a:FuzzCorrect"},
	} {
		t.Run(c.tests, func(t *testing.T) {
			if got := c.mustOpen(t.Context(), t); got.test != c.test || got.Name != c.name {
				t.Errorf("got %s of %s", got.test, got.Name)
			}
		})
	}
}

func TestAFailureToStartShowsTheTargetsOutput(t *testing.T) {
	for _, p := range []userPackage{
		{tests: "FatalMain TestCorrect"},
		{tests: "TestExitInNew"},
		{tests: "TestFatalInNew"},
		{tests: "TestErrorFirst"},
		{tests: "TestFatalFirst"},
		{tests: "TestFatalFirst FuzzCorrect", source: callsCheck},
		{tests: "TestSkipFirst FuzzCorrect", source: callsCheck},
		{tests: "TestSkipFirst", named: "TestSkipFirst"},
	} {
		t.Run(p.tests, func(t *testing.T) {
			_, err := p.open(t.Context(), t)
			if text := fmt.Sprint(err); !strings.Contains(text, "no fixture") || strings.Contains(text, build.ErrNoTest.Error()) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAMissingOrAmbiguousTestGivesAdvice(t *testing.T) {
	for want, p := range map[string]userPackage{
		"no test in the package calls": {tests: "TestUnrelated"},
		"has no TestCorect":            {tests: "TestCorrect", named: "TestCorect"},
		"no fuzz function":             {tests: "TestCorrect", fuzzing: true},
		"as in ./a:TestCorrect":        {tests: "TestCorrect TestSecond"},
	} {
		if _, err := p.open(t.Context(), t); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", p.tests, err)
		}
	}
}

func TestASecondTestThatMayCallTheLibraryIsNeverIgnored(t *testing.T) {
	for _, tests := range []string{"TestCorrect TestLong", "TestCorrect TestExit TestSecond", "TestCorrect TestFatalFirst"} {
		if _, err := (userPackage{tests: tests}).open(t.Context(), t); !strings.Contains(fmt.Sprint(err), "as in ./a:TestCorrect") {
			t.Errorf("%s: got %v", tests, err)
		}
	}
}

func TestATruncatedBinaryIsReportedAsFailingToStart(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	whole, err := os.ReadFile(self)
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{0, 100, 1 << 16} {
		dir := t.TempDir()
		path := filepath.Join(dir, filepath.Base(self))
		if err := os.WriteFile(path, whole[:size], 0o755); err != nil {
			t.Fatal(err)
		}
		_, err := Open(t.Context(), build.Spec{}, build.Binary{Path: path}, build.Options{Scratch: dir}, session.Options{})
		if text := fmt.Sprint(err); !strings.Contains(text, "cannot start") && !strings.Contains(text, "its tests ended (signal") {
			t.Errorf("with %d bytes, got %v", size, err)
		}
	}
}
