package test_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

func TestCheckedStep(t *testing.T) {
	test.Compare(t, "CheckedStep", func() []test.Case {
		d := test.Open(t, impl.Target())
		return []test.Case{
			{Name: "rapid", Run: func() (steps int) {
				for range 3 {
					steps += stateMachine(t, d)
				}
				return steps
			}},
			{Name: "suite", Run: func() (steps int) {
				for block := range 15 {
					generator, source := generate.New(d.Info, capability.Scope{}), generate.Seeded(1, block)
					for range generate.BlockSize {
						result, err := d.Run(t, generator.Trace(source), run.Options{})
						steps += test.Steps(t, result, err)
					}
				}
				return steps
			}},
		}
	})
}

func TestJobs(t *testing.T) {
	test.Compare(t, "Jobs", func() (cases []test.Case) {
		dir := t.TempDir()
		must := func(name string, args ...string) {
			if output, err := exec.Command(name, args...).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
		}
		must("go", "build", "-o", dir, "../cmd/conform")
		for _, jobs := range []string{"1", "2"} {
			cases = append(cases, test.Case{Name: jobs, Run: func() int {
				must(filepath.Join(dir, "conform"), "run", "--seed=1", "--traces=8000", "--jobs", jobs, "--out", dir)
				return 8000
			}})
		}
		return cases
	})
}

// longTrace joins generated traces into one of a given length.
func longTrace(d *run.Runner, length int) trace.Trace {
	long := trace.Trace{Settings: trace.DefaultSettings()}
	for generator, source := generate.New(d.Info, capability.Scope{}), generate.Seeded(1, 0); len(long.Steps) < length; {
		long.Steps = append(long.Steps, generator.Trace(source).Steps...)
	}
	long.Steps = long.Steps[:length]
	return long
}

func TestShrink(t *testing.T) {
	test.Compare(t, "Shrink", func() []test.Case {
		d := test.Open(t, faulty.Target(faulty.Gauge))
		// The two steps that show the bug are far apart, and no other step in the trace shows it.
		long := longTrace(d, 2000)
		long.Steps = slices.DeleteFunc(long.Steps, func(s trace.Step) bool { return s.Op == trace.Delete })[:998]
		long.Steps = slices.Insert(long.Steps, 333, trace.Step{Op: trace.Add, Pod: "z", Changes: trace.Hold})
		long.Steps = append(long.Steps, trace.Step{Op: trace.Delete, Pod: "z"})
		return []test.Case{{Name: "1000", Run: func() int {
			s, err := session.New(d.Info, session.Options{})
			if err == nil {
				err = s.Try(t.Context(), &session.Local{T: t, Runner: d}, long)
			}
			if findings := s.Report("").Findings; err != nil || len(findings) != 1 || findings[0].Steps != 2 {
				t.Fatal(err, findings)
			}
			return 1
		}}}
	})
}
