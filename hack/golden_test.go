package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/corpus"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Together, these mutants break rules about places, gauges, timers and nominated nodes.
var pinned = []string{"gated-gauge-negative", "gated-skips-timeout", "gate-cancels-backoff", "gated-loses-nomination", "late-member-skips-pending"}

// This test compares what conform prints for the corpus, on impl and on a few mutants, with the golden files in testdata.
// After an intended change, run it with -update and read the diff.
func TestReplayOfTheCorpus(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	conform := filepath.Join(t.TempDir(), "conform")
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", conform, "../cmd/conform").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	replay := func(target string, env ...string) string {
		cmd := exec.Command(conform, append([]string{"replay", target}, sequentialTraces()...)...)
		cmd.Dir, cmd.Env = root, append(os.Environ(), env...)
		output, _ := cmd.Output()                                                                  // The exit status is not needed: the output ends with the verdict.
		return regexp.MustCompile(`(?m)^conform \S+, 20.*\n`).ReplaceAllString(string(output), "") // Drop the line with the release and the time.
	}
	t.Run("impl", func(t *testing.T) { compare(t, "impl", replay("impl")) })

	all, err := loadMutants(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range pinned {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			overlay, err := all[slices.IndexFunc(all, func(m mutant) bool { return m.name == name })].overlay(root, t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			compare(t, name, withoutPasses(replay("./adapters/impl", "GOFLAGS=-buildvcs=false -overlay="+overlay)))
		})
	}
}

func sequentialTraces() (paths []string) {
	for name, t := range corpus.All() {
		if !t.Concurrent() {
			paths = append(paths, "corpus/traces/"+name)
		}
	}
	return paths
}

// withoutPasses drops the timelines that impl's golden file already has.
func withoutPasses(output string) string {
	blocks := slices.DeleteFunc(strings.SplitAfter(output, "\n\n"), func(block string) bool {
		return strings.Contains(block, ".trace passes\n") || strings.Contains(block, ".trace skipped: ")
	})
	return strings.Join(blocks, "")
}

func compare(t *testing.T, name, got string) {
	path := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Error(diff)
	}
}
