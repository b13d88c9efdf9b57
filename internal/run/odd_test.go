// Package odd_test holds a family of queues with odd policies to the
// invariants. Each must pass, and must fail with a pod lost, doubled or miscounted.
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

var queues = flag.Int("queues", 30, "try `N` queues of the family")

type order string

const (
	firstInFirstOut order = "first in, first out"
	lastInFirstOut  order = "last in, first out"
	randomOrder     order = "random"
)

// policy is how a queue works, and how much of it the adapter shows.
type policy struct {
	Order               order
	AddDelay, FailDelay time.Duration
	// Repeats says that it holds a key once for each time that it is given it.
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

type fault string

const (
	none          fault = ""
	losesAnAdd    fault = "loses a pod that is added behind another"
	losesAFailure fault = "loses a pod that fails"
	doubles       fault = "doubles a pod that is added"
	countsTooMany fault = "counts a failed pod twice"
	countsTooFew  fault = "does not count a failed pod"
)

type basic interface {
	target.Queue
	target.Updater
	target.PendingGauge
	target.Concurrent
}

// target declares no trait.
func (p policy) target(f fault) target.Target {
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

func firstViolationOfOdd(t *testing.T, tgt target.Target, seed uint64, traces int) *check.Violation {
	d, err := run.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	generator, source := generate.New(d.Info, capability.Scope{Invariants: true, Concurrent: seed%2 == 0}), generate.Seeded(seed, 0)
	for range traces {
		result, err := d.Run(t, generator.Trace(source), run.Options{Invariants: true})
		if err != nil || result.Skipped != "" || result.Tally.Unchecked != "" {
			t.Fatal("a trace has no verdict: ", err, result.Skipped, result.Tally.Unchecked)
		}
		if len(result.Violations) > 0 {
			return &result.Violations[0]
		}
	}
	return nil
}

func TestSoundQueuesPass(t *testing.T) {
	for seed := range uint64(*queues) {
		p := drawPolicy(seed)
		if v := firstViolationOfOdd(t, p.target(none), seed, 100); v != nil {
			t.Errorf("%+v: %s: %s: want %s, got %s\n%s", p, v.ID, v.About, v.Want, v.Got, v.Trace)
		}
	}
}

func TestEachFailsWithAFault(t *testing.T) {
	for seed := range uint64(*queues) {
		p := drawPolicy(seed)
		for _, f := range []fault{losesAnAdd, losesAFailure, doubles, countsTooMany, countsTooFew} {
			if firstViolationOfOdd(t, p.target(f), seed, 1000) == nil {
				t.Errorf("%+v passes, though it %s", p, f)
			}
		}
	}
}
