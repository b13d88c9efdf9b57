package kinds

import (
	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// What happens to the scheduler as a whole.
func init() {
	describe(Kind{
		Op: trace.Restart, Subject: WholeQueue, Overlap: Alone, Needs: profile.Binding,
		Call: func(c *caller.Caller, _ trace.Step) caller.Call { return c.Restart },
		Draw: Drawing{Weight: 1, Concerns: anywhere},
	}, Kind{
		Op: trace.Lag, Subject: WholeQueue, Overlap: Alone, Needs: profile.Watch,
		Call: func(c *caller.Caller, _ trace.Step) caller.Call {
			return func() error { c.Queue.(target.Scheduler).HoldWatch(); return nil }
		},
		Draw: Drawing{Weight: 3, Concerns: anywhere},
	}, Kind{
		Op: trace.CatchUp, Subject: WholeQueue, Overlap: Alone, Needs: profile.Watch,
		Call: func(c *caller.Caller, _ trace.Step) caller.Call {
			return func() error { c.Queue.(target.Scheduler).ReleaseWatch(); return nil }
		},
		Draw: Drawing{Weight: 2, Concerns: anywhere},
	}, Kind{
		Op: trace.Relist, Subject: WholeQueue, Overlap: Alone, Needs: profile.Watch | profile.Relisting,
		Call:      func(c *caller.Caller, _ trace.Step) caller.Call { return c.Queue.(target.Relister).Relist },
		Draw:      Drawing{Weight: 3, Concerns: anywhere},
		Plainer:   func(_ trace.Step, vary Vary) { vary(true, func(s *trace.Step) { s.Op = trace.CatchUp }) },
		Templates: map[int]string{3: "relist"},
	}, Kind{
		Op: trace.Close, Subject: WholeQueue, Overlap: InOrder, Needs: profile.Concurrency,
		Call: func(c *caller.Caller, _ trace.Step) caller.Call { return c.Close() },
		// It ends a trace, so it is only ever added to a last batch.
		Draw: Drawing{Weight: Never},
	})
}
