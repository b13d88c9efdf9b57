package session_test

import (
	"slices"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

type bug string

const (
	none        bug = ""
	hardPause   bug = "a hard pause loses the pod"
	lazyRetry   bug = "a retry wakes nobody"
	clumsyAudit bug = "a deep audit wakes the parked pods"
)

func targetWith(f bug) target.Target {
	return target.Target{
		New: func(config target.Config) (target.Queue, error) {
			return &queue{bug: f, wake: config.Wake, paused: map[string]bool{}}, nil
		},
		Steps: []target.Step{
			{Form: "pause a|b|c |hard|gentle"},
			{Form: "resume a|b|c", Weight: 6},
			{Form: "retry"},
			{Form: "audit quick|deep|deeper", Weight: 6, Neutral: true},
		},
		Traits: target.Traits{
			NoGates: true, NoHints: true, NoBackoff: true, NoTimeout: true,
			Compare: func(_, _ model.Rank) int { return 0 },
		},
	}
}

// queue parks a rejected pod until the custom step retry, and hides a pod while it is paused.
type queue struct {
	bug     bug
	wake    func(pod string)
	entries []queued
	paused  map[string]bool
}

type queued struct {
	pod  *v1.Pod
	pool trace.Place
}

func named(name string) func(queued) bool { return func(e queued) bool { return e.pod.Name == name } }

func (q *queue) Close() {}

func (q *queue) Add(pod *v1.Pod) error {
	q.entries = append(q.entries, queued{pod, trace.Active})
	return nil
}

func (q *queue) Delete(pod *v1.Pod) error {
	q.entries = slices.DeleteFunc(q.entries, named(pod.Name))
	return nil
}

func (q *queue) Pop() (*target.Attempt, error) {
	i := slices.IndexFunc(q.entries, func(e queued) bool { return e.pool == trace.Active && !q.paused[e.pod.Name] })
	if i < 0 {
		return nil, nil
	}
	pod := q.entries[i].pod
	q.entries = slices.Delete(q.entries, i, i+1)
	return &target.Attempt{Pod: pod, Fail: q.fail}, nil
}

func (q *queue) fail(f target.Failure) error {
	pool := trace.Unschedulable
	if len(f.Plugins) == 0 {
		pool = trace.Active
	}
	q.entries = append(q.entries, queued{f.Pod, pool})
	return nil
}

func (q *queue) List() (members []target.Member) {
	for _, e := range q.entries {
		if !q.paused[e.pod.Name] {
			members = append(members, target.Member{Name: e.pod.Name, Place: e.pool})
		}
	}
	return members
}

func (q *queue) Shelved(pod string) bool { return q.paused[pod] }

func (q *queue) Do(name string, words []string) (applied bool, err error) {
	switch name {
	case "pause":
		return q.pause(words[0], words[1] == "hard"), nil
	case "resume":
		return q.resume(words[0]), nil
	case "retry":
		for _, e := range q.entries {
			q.wake(e.pod.Name)
		}
		if q.bug != lazyRetry {
			q.unpark()
		}
	case "audit":
		if q.bug == clumsyAudit && words[0] != "quick" {
			q.unpark()
		}
	}
	return true, nil
}

func (q *queue) pause(name string, hard bool) bool {
	if q.paused[name] {
		return false
	}
	q.paused[name] = true
	if hard && q.bug == hardPause {
		q.entries = slices.DeleteFunc(q.entries, named(name))
	}
	return true
}

func (q *queue) resume(name string) bool {
	if !q.paused[name] {
		return false
	}
	delete(q.paused, name)
	return true
}

func (q *queue) unpark() {
	for i := range q.entries {
		q.entries[i].pool = trace.Active
	}
}
