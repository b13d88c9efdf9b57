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
		{userPackage{tests: "TestUnrelated TestSkipFirst TestSound FuzzSound"}, "TestSound", "./a"},
		{userPackage{tests: "TestLong"}, "TestLong", "./a"},
		{userPackage{tests: "TestLong FuzzSound", source: callsCheck}, "TestLong", "./a"},
		{userPackage{tests: "TestLong TestSound", named: "TestLong"}, "TestLong", "./a"},
		{userPackage{tests: "LongMain TestSound"}, "TestSound", "./a"},
		{userPackage{tests: "TestUnrelated FuzzSound"}, "FuzzSound", "./a"},
		{userPackage{tests: "TestExit TestSound", named: "TestSound"}, "TestSound", "./a"},
		{userPackage{tests: "TestSound FuzzSound", fuzzing: true}, "FuzzSound", "./a"},
		// A replay could not choose between the two tests.
		{userPackage{tests: "TestSound TestSecond FuzzSound", fuzzing: true}, "FuzzSound", "./a:FuzzSound"},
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
		{tests: "FatalMain TestSound"},
		{tests: "TestExitInNew"},
		{tests: "TestFatalInNew"},
		{tests: "TestErrorFirst"},
		{tests: "TestFatalFirst"},
		{tests: "TestFatalFirst FuzzSound", source: callsCheck},
		{tests: "TestSkipFirst FuzzSound", source: callsCheck},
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

func TestAPackageWithNoOneTestIsToldWhatToDo(t *testing.T) {
	for want, p := range map[string]userPackage{
		"no test in the package calls": {tests: "TestUnrelated"},
		"has no TestSund":              {tests: "TestSound", named: "TestSund"},
		"no fuzz function":             {tests: "TestSound", fuzzing: true},
		"as in ./a:TestSound":          {tests: "TestSound TestSecond"},
	} {
		if _, err := p.open(t.Context(), t); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", p.tests, err)
		}
	}
}

func TestASecondCheckIsNeverPassedOver(t *testing.T) {
	for _, tests := range []string{"TestSound TestLong", "TestSound TestExit TestSecond", "TestSound TestFatalFirst"} {
		if _, err := (userPackage{tests: tests}).open(t.Context(), t); !strings.Contains(fmt.Sprint(err), "as in ./a:TestSound") {
			t.Errorf("%s: got %v", tests, err)
		}
	}
}

func TestATruncatedBinaryIsNotTakenForOneWithoutTests(t *testing.T) {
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
