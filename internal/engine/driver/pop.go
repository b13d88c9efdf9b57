package driver

import (
	"errors"
	"sync/atomic"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// runningPop is a call of Pop. It has a goroutine of its own, since it may block.
type runningPop struct {
	returned atomic.Bool
	at       time.Time
	attempt  *target.Attempt
	err      error
}

// openAttempt is an attempt that the trace has yet to end.
type openAttempt struct {
	*target.Attempt
	// pod is the suite's own object, since an adapter may return little more than a name.
	pod *v1.Pod
}

func (r *run) preparePop() func() error {
	pop, q := &runningPop{}, r.queue
	r.pop = pop
	return func() error {
		go r.guard(func() {
			// Another call may take away the pod that a pop has just seen. A scheduler then pops again.
			if pop.attempt, pop.err = q.Pop(); pop.err != nil && r.cast.isActive() {
				pop.attempt, pop.err = q.Pop()
			}
			pop.at = time.Now()
			pop.returned.Store(true)
		})
		return nil
	}
}

// finishedPop takes the running pop if it has returned.
func (r *run) finishedPop() (pop *runningPop) {
	if r.pop != nil && r.pop.returned.Load() {
		pop, r.pop = r.pop, nil
	}
	return pop
}

// accept opens the attempts of a pop, and returns the versions in it.
func (r *run) accept(pop *runningPop) (versions []model.Version) {
	if r.checkError(trace.Pop, pop.err); pop.attempt == nil || r.ended {
		return nil
	}
	attempts := []*target.Attempt{pop.attempt}
	if len(pop.attempt.Members) > 0 {
		attempts, r.endGroup = pop.attempt.Members, pop.attempt.End
	}
	for _, a := range attempts {
		if a.Pod == nil || a.Fail == nil {
			r.checkError(trace.Pop, errors.New("an Attempt without its Pod or its Fail; set both in the adapter's Pop"))
			return nil
		}
		versions = append(versions, model.Version{Name: a.Pod.Name, Generation: a.Pod.Generation})
		r.attempts = append(r.attempts, openAttempt{a, r.cluster.incarnation(a.Pod)})
	}
	return versions
}

func (r *run) checkPop(pop *runningPop) {
	versions := r.accept(pop)
	if len(versions) == 0 && r.model.Poppable() {
		r.breach(r.popBlocked("nothing"))
	}
	r.result.Tally.Checked[rules.PopOrder] += len(versions)
	r.result.Tally.Checked[rules.PopReturns] += len(versions)
	objection := r.model.Popped(versions)
	if objection == nil {
		return
	}
	v := Violation{About: "pop", Want: objection.Want, Got: objection.Got}
	switch {
	case objection.Fault == model.StaleVersion:
		v.ID = rules.Latest.ID("stale")
	case objection.Fault == model.WrongMembers:
		v.ID = rules.GroupEntry.ID("wrong-members")
	case objection.Fault == model.OutOfTurn:
		v.ID = rules.PopOrder.ID("out-of-turn")
	case r.draining:
		v.ID, v.About = rules.Drain.ID("leftover"), "pop in the final drain"
	default:
		v.ID = rules.PopOrder.ID("not-poppable")
	}
	r.breach(v)
}

func (r *run) popBlocked(got string) Violation {
	if r.draining {
		return Violation{ID: rules.Drain.ID("stuck"), About: "pop in the final drain", Want: "a pod", Got: got}
	}
	return Violation{ID: rules.PopReturns.ID("blocked"), About: "pop", Want: "a pod", Got: got}
}
