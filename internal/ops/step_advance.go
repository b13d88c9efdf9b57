package ops

import (
	"time"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// An advance makes no call to the queue. The executor lets every step's Duration pass, and only an advance has one.
func init() {
	register(Spec{
		Op: trace.Advance, Subject: WholeQueue, Overlap: InOrder,
		Call:    func(*Caller, trace.Step) Call { return noCall },
		Draw:    Drawing{Weight: 5, Fill: fillAdvance},
		Simpler: simplerAdvance,
		Rewrites: func(s, dropped trace.Step) []trace.Step {
			if dropped.Op != trace.Advance {
				return nil
			}
			return []trace.Step{{Op: trace.Advance, Duration: s.Duration + dropped.Duration}}
		},
	})
}

// Where a drawn advance ends: at any time, just before the pod's next timer can fire, or just after the timer must have fired.
const (
	anyTime = iota
	shortOfTimer
	pastTimer
)

func fillAdvance(d *Draft) {
	const grain, longest = 100 * time.Millisecond, 6 * time.Minute
	var wait time.Duration
	switch now := d.Model.Now(); Pick(d.Dice, anyTime, shortOfTimer, pastTimer) {
	case shortOfTimer:
		wait = (d.Pod.Earliest - now - model.Tick*2).Truncate(grain)
	case pastTimer:
		wait = (d.Pod.Latest - now + grain).Truncate(grain)
	}
	if wait < grain || wait > longest {
		wait = grain * Pick[time.Duration](d.Dice, 3, 5, 10, 15, 20, 50, 110)
	}
	d.Step.Duration = wait
}

func simplerAdvance(s trace.Step, vary Vary) {
	for _, unit := range []time.Duration{time.Minute, 10 * time.Second, time.Second} {
		vary(s.Duration%unit != 0, func(s *trace.Step) { s.Duration = (s.Duration + unit).Truncate(unit) })
		vary(s.Duration%unit != 0 && s.Duration > unit, func(s *trace.Step) { s.Duration = s.Duration.Truncate(unit) })
	}
	vary(s.Duration >= 2*time.Second, func(s *trace.Step) { s.Duration = (s.Duration / 2).Truncate(time.Second) })
}
