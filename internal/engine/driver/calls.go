package driver

import (
	"errors"
	"slices"
	"testing/synctest"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func nothing() error { return nil }

// prepare does the cluster's part of a step that applies, and returns the
// queue's part. Calls prepared one after another can then run at once.
func (r *run) prepare(step trace.Step) (call func() error) {
	q := r.queue
	switch step.Op {
	case trace.Add:
		_, pod := r.cluster.write(step)
		return func() error { return q.Add(pod) }
	case trace.Update:
		old, pod := r.cluster.write(step)
		return func() error { return q.(target.Updater).Update(old, pod) }
	case trace.Delete:
		return r.prepareDelete(step.Pod)
	case trace.Withdraw:
		pod := r.cluster.latest(step.Pod)
		r.cluster.records[step.Pod].withdrawn = true
		return func() error { return q.(target.Withdrawer).Withdraw(pod) }
	case trace.Gate, trace.Ungate:
		r.cast.setQuota(step)
	case trace.Pop:
		return r.preparePop()
	case trace.Fail, trace.Done:
		return r.prepareEnd(step)
	case trace.Event:
		event := eventOf(step)
		return func() error { return q.(target.Notifier).Notify(event) }
	case trace.Activate:
		pod := r.cluster.latest(step.Pod)
		return func() error { return q.(target.Activator).Activate(pod) }
	case trace.Nominate:
		pod, node := r.cluster.latest(step.Pod), step.Node
		return func() error { return q.(target.Nominator).Nominate(pod, node) }
	case trace.Bind:
		pod := r.cluster.bind(step)
		return func() error { return q.(target.Binder).Bind(pod) }
	case trace.Restart:
		return r.restart
	case trace.Lag:
		q.(target.Scheduler).HoldWatch()
	case trace.CatchUp:
		q.(target.Scheduler).ReleaseWatch()
	case trace.AddGroup, trace.DeleteGroup, trace.EndGroup:
		return r.prepareGroup(step.Op, step.Group, step.Priority, step.Outcome)
	case trace.Close:
		r.closed = true
		return func() error { q.Close(); return nil }
	}
	return nothing
}

func (r *run) prepareDelete(name string) func() error {
	pod := r.cluster.latest(name)
	r.cluster.records[name].exists = false
	return func() error { return r.queue.Delete(pod) }
}

func (r *run) prepareGroup(op trace.Op, group string, priority int32, outcome trace.Outcome) func() error {
	q, end := r.queue.(target.Grouper), r.endGroup
	switch op {
	case trace.AddGroup:
		r.cluster.groups[group] = priority
		return func() error { return q.AddGroup(group, priority) }
	case trace.DeleteGroup:
		delete(r.cluster.groups, group)
		return func() error { return q.DeleteGroup(group) }
	default:
		return func() error { return end(outcome) }
	}
}

// endAttempt removes the oldest open attempt of that name.
func (r *run) endAttempt(name string) openAttempt {
	i := slices.IndexFunc(r.attempts, func(a openAttempt) bool { return a.pod.Name == name })
	a := r.attempts[i]
	r.attempts = slices.Delete(r.attempts, i, i+1)
	return a
}

// prepareEnd ends an attempt as a scheduler does: that of a deleted pod with Done alone.
func (r *run) prepareEnd(step trace.Step) func() error {
	a := r.endAttempt(step.Pod)
	exists := r.cluster.exists(a.pod.Name, a.pod.UID)
	if step.Op == trace.Fail && (exists || r.can.Has(profile.Watch)) {
		failure := target.Failure{Pod: r.cluster.refreshed(a.pod), Plugins: step.Plugins.Names(), Pending: step.Pending.Names()}
		return func() error { return a.Fail(failure) }
	}
	then := nothing
	if exists {
		then = r.prepareDelete(step.Pod)
	}
	return func() error {
		if a.Done != nil {
			a.Done()
		}
		return then()
	}
}

// assume asks the target first, since the model allows two answers where a pod has just left the node.
func (r *run) assume(step trace.Step) {
	pod := r.cluster.refreshed(r.endAttempt(step.Pod).pod)
	fits, err := r.queue.(target.Binder).Assume(pod, step.Node, step.Exclusive)
	r.checkError(step.Op, err)
	switch surely, possibly := r.model.Fits(step); {
	case fits && !possibly:
		r.breach(Violation{ID: rules.Reserved.ID("taken"), About: "pod " + step.Pod, Want: "no room on " + step.Node, Got: "assumed there"})
	case !fits && surely:
		r.breach(Violation{ID: rules.Reserved.ID("refused"), About: "pod " + step.Pod, Want: "assumed on " + step.Node, Got: "no room"})
	case fits:
		r.cluster.assumed[step.Pod] = withNode(pod, step.Node)
		r.model.Apply(step)
	default:
		r.model.Apply(trace.Step{Op: trace.Fail, Pod: step.Pod, Plugins: trace.FitPlugin.Set()})
	}
}

func (r *run) restart() error {
	r.attempts, r.gauges, r.seen = nil, gaugeMemory{}, observation{}
	if scheduler, ok := r.queue.(target.Scheduler); ok {
		r.pop = nil
		return scheduler.Restart()
	}
	r.closed = true
	r.queue.Close()
	if synctest.Wait(); r.pop != nil && r.finishedPop() == nil {
		return nil // The trace is over, and shutDown reports the pop.
	}
	if err := r.construct(); err != nil {
		return err
	}
	var errs []error
	for group, priority := range r.cluster.groups {
		errs = append(errs, r.queue.(target.Grouper).AddGroup(group, priority))
	}
	for _, pod := range r.cluster.pods() {
		errs = append(errs, r.queue.Add(pod))
	}
	return errors.Join(errs...)
}

func (r *run) checkError(op trace.Op, err error) {
	if err == nil {
		return
	}
	symptom := "other"
	if op == trace.Pop || op == trace.Fail || op == trace.EndGroup {
		symptom = op.String()
	}
	r.breach(Violation{ID: rules.Error.ID(symptom), About: op.String(), Want: "no error", Got: err.Error()})
}
