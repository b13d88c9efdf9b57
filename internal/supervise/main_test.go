package supervise

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
)

func correct(t *testing.T) { props.Check(t, faulty.Target(faulty.None)) }

// userTests are the tests that this binary can offer when it runs as a worker. $TESTS selects among them.
var userTests = map[string]func(*testing.T){
	"TestCorrect":   correct,
	"TestSecond":    correct,
	"FuzzCorrect":   correct,
	"TestUnrelated": func(*testing.T) {},
	"TestLong": func(t *testing.T) {
		if testing.Short() {
			t.Skip()
		}
		correct(t)
	},
	"TestExit":       func(*testing.T) { os.Exit(0) },
	"TestErrorFirst": func(t *testing.T) { t.Error("no fixture"); correct(t) },
	"TestFatalFirst": func(t *testing.T) { t.Fatal("no fixture") },
	"TestSkipFirst":  func(t *testing.T) { t.Skip("no fixture") },
	"TestExitInNew": func(t *testing.T) {
		props.Check(t, target.Target{New: func(target.Config) (target.Queue, error) {
			fmt.Println("no fixture")
			os.Exit(0)
			return nil, nil
		}})
	},
	"TestFatalInNew": func(t *testing.T) {
		props.Check(t, target.Target{New: func(target.Config) (target.Queue, error) {
			t.Fatal("no fixture")
			return nil, nil
		}})
	},
	"TestOnlyOnce": func(t *testing.T) {
		if os.Mkdir("lock", 0o755) != nil {
			t.Fatal("the port is taken")
		}
		correct(t)
	},
	"TestCrash": func(t *testing.T) { props.Check(t, faulty.Target(faulty.Background)) },
	"TestKnownCrash": func(t *testing.T) {
		props.Check(t, faulty.Target(faulty.Background), props.Known("crash/panic:in-background"))
	},
	"TestOptions": func(t *testing.T) {
		props.Check(t, faulty.Target(faulty.None), props.Set("max-backoff", "3s"), props.Set("initial-backoff", "2s"),
			props.Without("activate"), props.Skip("gauge/pending"), props.NoCorpus(), props.AllFeatures(), props.Out("here"))
	},
}

func TestMain(m *testing.M) {
	if !worker.IsWorker() {
		m.Run()
		return
	}
	flag.Parse()
	var tests []testing.InternalTest
	for name := range strings.FieldsSeq(os.Getenv("TESTS")) {
		switch {
		case name == "FatalMain":
			log.Fatal("no fixture")
		case name == "LongMain" && testing.Short():
			return
		case userTests[name] != nil:
			tests = append(tests, testing.InternalTest{Name: name, F: userTests[name]})
		}
	}
	testing.Main(regexp.MatchString, tests, nil, nil)
}

// userPackage describes a package for Open.
type userPackage struct {
	// tests lists names from userTests, and source is the code in the package's test file.
	tests, source string
	named         string
	fuzzing       bool
	flags         session.Options
}

func (p userPackage) open(ctx context.Context, t *testing.T) (*Target, error) {
	t.Setenv("TESTS", p.tests)
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a_test.go"), []byte("package a\nfunc _() {"+p.source+"}"), 0o644); err != nil {
		t.Fatal(err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	spec := build.Spec{Name: "./a", Path: "./a", Test: p.named}
	return Open(ctx, spec, build.Binary{Path: self, Dir: dir}, build.Options{Scratch: t.TempDir(), Fuzz: p.fuzzing}, p.flags)
}

func (p userPackage) mustOpen(ctx context.Context, t *testing.T) *Target {
	t.Helper()
	tgt, err := p.open(ctx, t)
	if err != nil {
		t.Fatal(err)
	}
	return tgt
}

func planOf(traces int) Plan {
	return Plan{Seed: 1, Traces: traces, Shard: report.Shard{Count: 1}, Jobs: 1}
}
