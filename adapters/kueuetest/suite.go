// Package kueuetest finds bugs in Kueue and in a quota set-up: workloads that nothing wakes, quota that is given away twice,
// state that drifts, and workloads that evict each other for ever. It runs Kueue's real scheduler, caches, webhooks, and core and
// topology controllers, against an in-memory API server and in virtual time.
//
//	func TestConform(t *testing.T) { kueuetest.Check(t, kueuetest.Suite{}) }
//
// v0.17 hangs on a cycle of cohorts, and a hang ends a Go test. To check everything else, give the option
// props.Without("cohort:parent"), or run the test with conform, which goes on after a hang.
//
// The package builds against Kueue v0.17, and uses the version in your go.mod. It changes Kueue's global metrics, and the global
// logger and panic handlers, so keep the test in a package of its own.
//
// docs/kueue.md in this module lists the steps, and says how each rule decides.
package kueuetest

import (
	"slices"
	"testing"

	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
)

// Suite says what to check. The zero value checks Kueue itself, with random flavors, cohorts and queues.
type Suite struct {
	// Objects, if set, holds your own flavors, cohorts and queues, as "kubectl get -o yaml" prints them. Every trace then starts
	// from these objects, and only the workloads vary. conform's --objects flag overrides Objects.
	Objects string
	// Invariants holds your own checks by name. Each is called whenever Kueue is at rest, and an error is a finding.
	Invariants map[string]func(Objects) error
	// CRDs is the folder with Kueue's CustomResourceDefinitions. The default is config/components/crd/bases in the source that the
	// test was built from. Set CRDs if you build with -trimpath or from a vendor folder.
	CRDs string
}

// Check replays the corpus and then runs random traces. It fails the test for each new finding, and saves the shrunk trace.
// [props.Check] describes the options, and the flags that set the number of traces and the seed.
func Check(t *testing.T, suite Suite, options ...props.Option) {
	t.Helper()
	props.Check(t, suite.Target(), options...)
}

// Fuzz is like [Check], but Go's fuzzer chooses the traces. See [fuzz.Run].
func Fuzz(f *testing.F, suite Suite, options ...props.Option) {
	f.Helper()
	fuzz.Run(f, suite.Target(), options...)
}

// Target returns the suite as a target, for the other functions of package props. An invalid Suite is reported when the target starts.
func (s Suite) Target() target.Target {
	prepareGlobals()
	spec := &target.SystemSpec{WithObjects: func(manifests string) target.Target {
		s := s
		s.Objects = manifests
		return s.Target()
	}}
	start, err := s.setup()
	if err != nil {
		spec.New = func(target.Config) (target.System, error) { return nil, err }
		return target.Target{System: spec}
	}
	spec.New = func(cfg target.Config) (target.System, error) { return newCluster(start, cfg) }
	spec.Rules = slices.DeleteFunc(slices.Clone(rules), func(rule target.Rule[target.System]) bool {
		isReading := rule.Name == statusRule.Name || rule.Name == gaugeRule.Name
		return rule.Name == objects.InvariantRule.Name && len(s.Invariants) == 0 || isReading && s.Objects != ""
	})
	spec.Minimums = append([]target.Minimum{{Note: admittedNote, Advice: "Check that Kueue's scheduler runs"}}, start.minimums...)
	if s.Objects == "" {
		spec.Corpus = corpus.Kueue()
	}
	return target.Target{System: spec, Traits: target.Traits{WholeSeconds: true}, Steps: start.steps}
}

func (s Suite) setup() (*setup, error) {
	api, err := loadAPI(s.CRDs)
	if err != nil {
		return nil, err
	}
	if s.Objects == "" {
		return randomSetup(api, s.Invariants), nil
	}
	file, err := readObjects(api, s.Objects)
	if err != nil {
		return nil, err
	}
	return file.setup(s.Invariants)
}
