package session

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

// Pair is a [Runner] that runs each trace on a base too, and says of each failure whether the base shares it.
type Pair struct {
	Target, Base Runner
	// only, if set, is the one id of interest. A trace that does not show it spares the base.
	only string
	// rare says that the target fails only now and then.
	rare bool
}

// alone returns the runner of the target, without a base.
func alone(r Runner) Runner {
	if p, ok := r.(Pair); ok {
		return p.Target
	}
	return r
}

// about returns a runner for a hunt after one id.
func about(r Runner, id string, rare bool) Runner {
	if p, ok := r.(Pair); ok {
		p.only, p.rare = id, rare
		return p
	}
	return r
}

// Run implements [Runner].
func (p Pair) Run(t trace.Trace, opts run.Options) (check.Result, error) {
	opts.Compare = true
	result, err := p.Target.Run(t, opts)
	if err != nil || result.Skipped != "" || p.only != "" && result.Find(p.only) == nil {
		return result, err
	}
	base, err := p.runBase(t, opts)
	if err != nil {
		return result, err
	}
	if opts.Expected = base.AllDigests(); hidesFailure(&result, opts.Expected) {
		if result, err = p.Target.Run(t, opts); err != nil {
			return result, err
		}
	}
	return result, p.Compare(t, opts, &result, &base)
}

// hidesFailure reports whether a failure that the base lacks came after another with its id, and so has only a digest.
func hidesFailure(result *check.Result, onBase []check.Digest) bool {
	return slices.ContainsFunc(result.Digests, func(d check.Digest) bool {
		first := result.Find(d.ID)
		return !slices.Contains(onBase, d) && first != nil && slices.Contains(onBase, first.Digest())
	})
}

func (p Pair) runBase(t trace.Trace, opts run.Options) (check.Result, error) {
	opts.Compare, opts.NoFacts, opts.Detail, opts.Expected = true, true, false, nil
	result, err := p.Base.Run(t, opts)
	if errors.Is(err, run.ErrNoQueue) {
		return check.Result{Skipped: err.Error()}, nil
	}
	return result, err
}

// Compare fills in what the base says of a result, given the base's own result on that trace.
func (p Pair) Compare(t trace.Trace, opts run.Options, result, base *check.Result) (err error) {
	ours := result.AllDigests()
	for i := range result.Violations {
		v := &result.Violations[i]
		if p.only != "" && v.ID != p.only {
			continue
		}
		if v.OnBase, err = p.ask(t, opts, v, ours, base); err != nil {
			return err
		}
	}
	for _, d := range base.AllDigests() {
		if !slices.ContainsFunc(ours, d.SameSpot) && result.Reached(cmp.Or(d.Step, base.EndedAt)) && !slices.Contains(result.BaseOnly, d.ID) {
			result.BaseOnly = append(result.BaseOnly, d.ID)
		}
	}
	return nil
}

const (
	// carefulTries is several times what the target gets, so that a rare bug of both is seen on the base too.
	carefulTries = 3 * rareTries
	// longestRetries bounds the tries on a trace that is very long.
	longestRetries = 15 * time.Second
)

// ask gives the base several tries to fail as the target did, since a queue may walk a map.
func (p Pair) ask(t trace.Trace, opts run.Options, v *check.Violation, ours []check.Digest, base *check.Result) (check.OnBase, error) {
	tries, shares := flakyTries, func(d check.Digest) bool {
		return d == v.Digest() || d.SameSpot(v.Digest()) && driftedEarlier(d, ours, base.Digests)
	}
	if racy := t.Concurrent() || check.Of(v.ID) == check.DataRace; racy {
		// Two builds interleave differently, so the same race may show at another step or on another pod.
		t, tries = v.Trace, racyShrinkTries
		shares = func(d check.Digest) bool { return d.ID == v.ID && d.Where == v.Where }
	}
	if opts.Detail {
		tries = racyTries // This answer goes into the report.
	}
	if p.rare {
		tries = carefulTries
	}
	reached, began := false, time.Now()
	for try := 1; !slices.ContainsFunc(base.AllDigests(), shares); try++ {
		reached = reached || base.Reached(v.Step)
		// A base that hangs would cost a whole wait for each try.
		if try >= tries || time.Since(began) > longestRetries || base.Skipped != "" || base.Abandoned || !reached && try >= tries/10 {
			if reached {
				return check.NotShared, nil
			}
			return check.Undecided, nil
		}
		if try > 1 && t.Concurrent() {
			t = rescheduled(t)
		}
		again, err := p.runBase(t, opts)
		if err != nil {
			return check.Undecided, err
		}
		base = &again
	}
	return check.Shared, nil
}

// driftedEarlier reports whether the base broke the rule of a failure at an earlier step too, where the target did not.
// Its gauge has been further off since then, so a fix for one of two bugs changes the values in the other's message.
func driftedEarlier(failure check.Digest, ours, onBase []check.Digest) bool {
	return slices.ContainsFunc(onBase, func(d check.Digest) bool {
		return d.Step < failure.Step && check.RuleName(d.ID) == check.RuleName(failure.ID) && !slices.ContainsFunc(ours, d.SameSpot)
	})
}
