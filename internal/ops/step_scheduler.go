package ops

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps that affect the scheduler as a whole.
func init() {
	register(Spec{
		Op: trace.Restart, Subject: WholeQueue, Overlap: Alone, Needs: capability.Binding,
		Call: func(c *Caller, _ trace.Step) Call { return c.restart },
		Draw: Drawing{Weight: 1},
	}, Spec{
		Op: trace.Lag, Subject: WholeQueue, Overlap: Alone, Needs: capability.Watch,
		Call: func(c *Caller, _ trace.Step) Call {
			return func() error { c.Queue.(target.Scheduler).HoldWatch(); return nil }
		},
		Draw: Drawing{Weight: 3},
	}, Spec{
		Op: trace.CatchUp, Subject: WholeQueue, Overlap: Alone, Needs: capability.Watch,
		Call: func(c *Caller, _ trace.Step) Call {
			return func() error { c.Queue.(target.Scheduler).ReleaseWatch(); return nil }
		},
		Draw: Drawing{Weight: 2},
	}, Spec{
		Op: trace.Relist, Subject: WholeQueue, Overlap: Alone, Needs: capability.Watch | capability.Relisting,
		Call:      func(c *Caller, _ trace.Step) Call { return c.Queue.(target.Relister).Relist },
		Draw:      Drawing{Weight: 3},
		Simpler:   func(_ trace.Step, vary Vary) { vary(true, func(s *trace.Step) { s.Op = trace.CatchUp }) },
		Templates: map[int]string{3: "relist"},
	}, Spec{
		Op: trace.Close, Subject: WholeQueue, Overlap: InOrder, Needs: capability.Concurrency,
		Call: func(c *Caller, _ trace.Step) Call { return c.Close() },
		// A close ends the trace, so the generator adds it only to the last batch.
		Draw: Drawing{Weight: Never},
	})
}
