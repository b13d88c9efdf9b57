package props

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/report"
)

// rapidFlags holds the flags of package rapid, which also takes their defaults from the environment. Check has its own loop,
// because rapid.Check ends at the first failure, and shrinks random bytes instead of steps.
type rapidFlags struct {
	seed       uint64
	traces     int
	shrinkTime time.Duration
	// failFile is a trace to run instead of all others.
	failFile            string
	noFailFile, verbose bool
}

func readRapidFlags() rapidFlags {
	f := rapidFlags{
		seed: rapidFlag[uint64]("seed"), traces: rapidFlag[int]("checks"), shrinkTime: max(rapidFlag[time.Duration]("shrinktime"), time.Nanosecond),
		failFile: rapidFlag[string]("failfile"), noFailFile: rapidFlag[bool]("nofailfile"), verbose: rapidFlag[bool]("v") || rapidFlag[bool]("log"),
	}
	if f.seed == 0 {
		f.seed = 1 + rand.Uint64N(1e9)
	}
	if testing.Short() {
		f.traces = min(f.traces, max(f.traces/5, 1)) // rapid too runs a fifth.
	}
	return f
}

func rapidFlag[T uint64 | int | bool | string | time.Duration](name string) T {
	return flag.Lookup("rapid." + name).Value.(flag.Getter).Get().(T)
}

// goTest returns the command that runs only the given test, with more flags. It works from any folder.
func goTest(t *testing.T, pkg string, flags ...string) string {
	levels := strings.Split(t.Name(), "/")
	for i, name := range levels {
		levels[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	return report.ShellCommand(slices.Concat([]string{"go", "test", "-C", pkg}, buildFlags(), []string{"-run", strings.Join(levels, "/")}, flags))
}

// buildFlags returns the flags of this test's build without which a finding might not show.
func buildFlags() (flags []string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-race" || setting.Key == "-tags" {
				flags = append(flags, setting.Key+"="+setting.Value)
			}
		}
	}
	return flags
}

// repeatRun returns the flags that repeat a run.
func (f rapidFlags) repeatRun() []string {
	return []string{fmt.Sprint("-rapid.seed=", f.seed), fmt.Sprint("-rapid.checks=", f.traces)}
}
