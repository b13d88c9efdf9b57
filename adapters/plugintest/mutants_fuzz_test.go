package plugintest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

var fuzzedDir = flag.String("fuzzed", "", "`DIR` in which FuzzTraces saves its traces, and from which TestPluginMutants reads them")

// FuzzTraces saves every trace that the fuzzer tries on the unmutated plugins, so that the traces can be tried on each mutant.
// It starts from the same inputs as `conform fuzz --no-corpus --seed 1`.
func FuzzTraces(f *testing.F) {
	if *fuzzedDir == "" {
		f.Skip("this runs only with -fuzzed; see .ci/plugins")
	}
	info, err := capability.OfSystem(Suite{}.Target())
	if err != nil {
		f.Fatal(err)
	}
	for _, tr := range generate.SystemSeeds(info, capability.Scope{}, 1) {
		f.Add(generate.EncodeSystem(tr, info.Custom))
	}
	var runner *run.Runner
	saved := 0
	f.Fuzz(func(t *testing.T, data []byte) {
		if runner == nil {
			runner = test.Open(t, Suite{}.Target())
		}
		tr := generate.Fit(generate.Decode(data, info.Custom), runner.Info, capability.Scope{})
		saved++
		if err := os.WriteFile(filepath.Join(*fuzzedDir, fmt.Sprintf("%07d.trace", saved)), []byte(tr.String()), 0o644); err != nil {
			t.Fatal(err)
		}
		findingOf(t, runner, tr)
	})
}

func generatedTraces(info capability.Info, count int) []trace.Trace {
	generator, source := generate.New(info, capability.Scope{}), generate.Seeded(1, 0)
	traces := make([]trace.Trace, count)
	for i := range traces {
		traces[i] = generator.Trace(source)
	}
	return traces
}

func fuzzedTraces(t *testing.T, count int) []trace.Trace {
	traces := make([]trace.Trace, count)
	for i := range traces {
		var err error
		if traces[i], err = trace.ReadFile(filepath.Join(*fuzzedDir, fmt.Sprintf("%07d.trace", i+1))); err != nil {
			t.Fatal(err)
		}
	}
	return traces
}
