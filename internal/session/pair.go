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

// Pair is a [Runner] that runs each trace on a target and its base, and notes in each violation whether the base has it too.
type Pair struct {
	Target, Base Runner
	// only, if set, is the id being reproduced. The base is not run on a trace that does not show this id.
	only string
	// rare is true if the target fails only occasionally, so that the base needs more tries.
	rare bool
}

// targetOnly returns the target's runner, without the base.
func targetOnly(r Runner) Runner {
	if p, ok := r.(Pair); ok {
		return p.Target
	}
	return r
}

// focusOn returns a runner that compares only one id with the base.
func focusOn(r Runner, id string, rare bool) Runner {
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
	if opts.Expected = base.AllDigests(); hidesViolation(&result, opts.Expected) {
		if result, err = p.Target.Run(t, opts); err != nil {
			return result, err
		}
	}
	return result, p.Compare(t, opts, &result, &base)
}

// hidesViolation reports whether a violation that the base lacks is hidden behind an earlier, shared violation with the same id.
// A result describes only the first violation of each id, so the target must then run again.
func hidesViolation(result *check.Result, onBase []check.Digest) bool {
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

// Compare sets OnBase in each violation of result, and result.BaseOnly, given the base's result on the same trace.
func (p Pair) Compare(t trace.Trace, opts run.Options, result, base *check.Result) (err error) {
	ours := result.AllDigests()
	for i := range result.Violations {
		v := &result.Violations[i]
		if p.only != "" && v.ID != p.only {
			continue
		}
		if v.OnBase, err = p.checkOnBase(t, opts, v, ours, base); err != nil {
			return err
		}
	}
	for _, d := range base.AllDigests() {
		if !slices.ContainsFunc(ours, d.EqualButForMessage) && result.Reached(cmp.Or(d.Step, base.EndedAt)) && !slices.Contains(result.BaseOnly, d.ID) {
			result.BaseOnly = append(result.BaseOnly, d.ID)
		}
	}
	return nil
}

const (
	// rareBaseTries gives the base more tries than the target had, so that a rare bug which both have also shows on the base.
	rareBaseTries = 3 * rareTries
	// maxRetryTime limits the time spent on retrying a very long trace.
	maxRetryTime = 15 * time.Second
)

// checkOnBase finds out whether the base has a violation too. It retries, since a result can depend on map iteration order.
func (p Pair) checkOnBase(t trace.Trace, opts run.Options, v *check.Violation, ours []check.Digest, base *check.Result) (check.OnBase, error) {
	tries, shares := flakyTries, func(d check.Digest) bool {
		return d == v.Digest() || d.EqualButForMessage(v.Digest()) && driftedEarlier(d, ours, base.Digests)
	}
	if racy := t.Concurrent() || check.Of(v.ID) == check.DataRace; racy {
		// Two builds interleave differently, so the same race may show at another step or on another pod.
		t, tries = v.Trace, racyShrinkTries
		shares = func(d check.Digest) bool { return d.ID == v.ID && d.Where == v.Where }
	}
	if opts.Detail {
		tries = racyTries // This result goes into the report, so it is worth more tries.
	}
	if p.rare {
		tries = rareBaseTries
	}
	reached, began := false, time.Now()
	for try := 1; !slices.ContainsFunc(base.AllDigests(), shares); try++ {
		reached = reached || base.Reached(v.Step)
		// Do not retry a base that hangs: each try would take the whole hang timeout.
		if try >= tries || time.Since(began) > maxRetryTime || base.Skipped != "" || base.Abandoned || !reached && try >= tries/10 {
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

// driftedEarlier reports whether the base broke the same rule at an earlier step, where the target did not. The base's gauge is
// then off by a different amount, so the two messages differ although the later bug is the same.
func driftedEarlier(failure check.Digest, ours, onBase []check.Digest) bool {
	return slices.ContainsFunc(onBase, func(d check.Digest) bool {
		return d.Step < failure.Step && check.RuleName(d.ID) == check.RuleName(failure.ID) && !slices.ContainsFunc(ours, d.EqualButForMessage)
	})
}
