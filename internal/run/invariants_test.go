package run_test

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/target"
)

// These tests check queues with random, unusual policies against the invariants. Each queue must pass, and must fail once it is
// given a bug that loses, duplicates or miscounts a pod.

var queues = flag.Int("queues", 30, "check `N` queues with random policies")

type order string

const (
	firstInFirstOut order = "first in, first out"
	lastInFirstOut  order = "last in, first out"
	randomOrder     order = "random"
)

// policy says how a queue behaves, and which optional interfaces its adapter has.
type policy struct {
	Order               order
	AddDelay, FailDelay time.Duration
	// Repeats makes the queue hold a key once for each time that the key was added.
	NoDelete, Repeats, Parks, Blocks bool
	OnlyNames, Lists, Notifies       bool
}

func drawPolicy(seed uint64) policy {
	d := ops.Dice{Source: rand.New(rand.NewPCG(seed, 0))}
	return policy{
		Order:     ops.Pick(d, firstInFirstOut, lastInFirstOut, randomOrder),
		AddDelay:  ops.Pick(d, 0, 0, 300*time.Millisecond, time.Minute),
		FailDelay: ops.Pick(d, 0, 3*time.Second, 1000*time.Second),
		NoDelete:  d.OneIn(2), Repeats: d.OneIn(3), Parks: d.OneIn(2), Blocks: d.OneIn(2),
		OnlyNames: d.OneIn(3), Lists: d.OneIn(2), Notifies: d.OneIn(2),
	}
}

type bug string

const (
	none          bug = ""
	losesAnAdd    bug = "loses a pod that is added behind another"
	losesAFailure bug = "loses a pod that fails"
	doubles       bug = "doubles a pod that is added"
	countsTooMany bug = "counts a failed pod twice"
	countsTooFew  bug = "does not count a failed pod"
)

type basic interface {
	target.Queue
	target.Updater
	target.PendingGauge
	target.Concurrent
}

// target returns a target with this policy and a bug. It declares no traits.
func (p policy) target(f bug) target.Target {
	return target.Target{New: func(target.Config) (target.Queue, error) {
		switch q := newQueue(p, f); {
		case p.Lists && p.Notifies:
			return q, nil
		case p.Lists:
			return struct {
				basic
				target.Lister
			}{q, q}, nil
		case p.Notifies:
			return struct {
				basic
				target.Notifier
			}{q, q}, nil
		default:
			return struct{ basic }{q}, nil
		}
	}}
}

func firstInvariantViolation(t *testing.T, tgt target.Target, seed uint64, traces int) *check.Violation {
	runner, err := run.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	generator, source := generate.New(runner.Info, capability.Scope{Invariants: true, Concurrent: seed%2 == 0}), generate.Seeded(seed, 0)
	for range traces {
		result, err := runner.Run(t, generator.Trace(source), run.Options{Invariants: true})
		if err != nil || result.Skipped != "" || result.Tally.Unchecked != "" {
			t.Fatal("a trace has no verdict: ", err, result.Skipped, result.Tally.Unchecked)
		}
		if len(result.Violations) > 0 {
			return &result.Violations[0]
		}
	}
	return nil
}

func TestCorrectQueuesKeepTheInvariants(t *testing.T) {
	for seed := range uint64(*queues) {
		p := drawPolicy(seed)
		if v := firstInvariantViolation(t, p.target(none), seed, 100); v != nil {
			t.Errorf("%+v: %s: %s: want %s, got %s\n%s", p, v.ID, v.About, v.Want, v.Got, v.Trace)
		}
	}
}

func TestQueuesWithABugBreakTheInvariants(t *testing.T) {
	for seed := range uint64(*queues) {
		p := drawPolicy(seed)
		for _, f := range []bug{losesAnAdd, losesAFailure, doubles, countsTooMany, countsTooFew} {
			if firstInvariantViolation(t, p.target(f), seed, 1000) == nil {
				t.Errorf("%+v passes, though it %s", p, f)
			}
		}
	}
}
