package driver

import (
	"testing"
	"testing/synctest"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Sight is what a target shows after a step.
type Sight struct {
	Popped  []model.Version
	Members []target.Member
	Pending []target.Reading
}

// Drive constructs a queue for a trace's header, and lets a script take steps on
// it with no model and no rules. It is the baseline that the benchmarks compare
// with. Every step must apply, and none may be concurrent or an assume.
func (d *Driver) Drive(t *testing.T, header trace.Trace, script func(take func(trace.Step) Sight)) (result Result, err error) {
	r := d.newRun(header, header.Features, Options{})
	take := func(step trace.Step) (s Sight) {
		r.checkError(step.Op, r.prepare(step)())
		r.sleep(step.Duration + model.Tick)
		synctest.Wait()
		if pop := r.finishedPop(); pop != nil {
			s.Popped = r.accept(pop)
		}
		before := r.seen
		r.seen = r.observe()
		// A checked run reads the incoming counter only after a move, and so must its baseline.
		r.checkIncoming(r.countMoves(&before))
		r.result.Tally.Steps++
		s.Members, s.Pending = r.seen.members, r.seen.pending
		return s
	}
	result = r.supervise(t, func() {
		if err = r.open(); err == nil {
			script(take)
		}
	})
	return result, err
}
