// Package impl is the adapter for this module's own queue. It implements most of the optional interfaces of package target.
package impl

import (
	"context"
	"errors"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/impl"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Target returns the queue as a target, with the feature gate defaults of kube-scheduler 1.37.
func Target() target.Target {
	return target.Target{
		New:    newQueue,
		Traits: target.Traits{LateFailures: true, FreedNodeWakes: true, PodEvents: true, Profiles: true},
		Features: map[trace.Feature]target.FeatureGate{
			trace.PopFromBackoff:  {Default: true},
			trace.PublishNode:     {Default: true},
			trace.GenericWorkload: {},
			trace.CompositeGroups: {},
			trace.PreHints:        {},
		},
	}
}

var eventKinds = [...]impl.EventKind{
	trace.NodeEvent:        "NodeChanged",
	trace.QuotaEvent:       "QuotaChanged",
	trace.LabelChange:      impl.PodLabelChanged,
	trace.TolerationChange: impl.PodTolerationChanged,
	trace.GatesRemoved:     impl.PodGatesRemoved,
	trace.NodeFreed:        impl.NodeFreed,
	trace.PodEvent:         "PodAssigned",
}

type queue struct{ inner *impl.Queue }

func newQueue(cfg target.Config) (target.Queue, error) {
	opts := impl.Options{
		Clock:            cfg.Clock,
		InitialBackoff:   cfg.Settings.InitialBackoff,
		MaxBackoff:       cfg.Settings.MaxBackoff,
		MaxUnschedulable: cfg.Settings.MaxUnschedulable,
		PopFromBackoff:   cfg.Features[trace.PopFromBackoff],
		PublishAssumed:   cfg.Features[trace.PublishNode],
		Publish:          cfg.Publish,
	}
	if cfg.Features[trace.GenericWorkload] {
		opts.GroupOf = func(pod *v1.Pod) string { return pod.Labels[target.GroupLabel] }
	}
	signers := map[string]func(*v1.Pod) string{}
	for _, profile := range cfg.Profiles() {
		signers[profile.Name] = profile.Sign
		for _, p := range profile.Plugins {
			opts.Plugins = append(opts.Plugins, pluginOf(p, profile.Name, cfg.Features[trace.PreHints]))
		}
	}
	opts.Sign = func(pod *v1.Pod) string {
		if sign := signers[pod.Spec.SchedulerName]; sign != nil {
			return sign(pod)
		}
		return ""
	}
	q, err := impl.New(opts)
	return queue{q}, err
}

func pluginOf(p target.Plugin, profile string, preHints bool) impl.Plugin {
	plugin := impl.Plugin{Name: p.Name, Profile: profile, PreEnqueue: p.Gate, Hints: map[impl.EventKind]impl.Hint{}}
	for _, trigger := range p.Triggers {
		plugin.Hints[eventKinds[trigger]] = p.Hint
	}
	if preHints && p.PreHint != nil {
		plugin.PreHint = func(event impl.Event) ([]types.NamespacedName, error) { return p.PreHint(event.Object) }
	}
	return plugin
}

func (q queue) Add(pod *v1.Pod) error       { q.inner.Set(pod); return nil }
func (q queue) Update(_, pod *v1.Pod) error { q.inner.Set(pod); return nil }
func (q queue) Delete(pod *v1.Pod) error    { q.inner.Delete(pod); return nil }
func (q queue) Withdraw(pod *v1.Pod) error  { q.inner.Delete(pod); return nil }
func (q queue) Activate(pod *v1.Pod) error  { q.inner.Activate(pod); return nil }
func (queue) KeepsNamespacesApart()         {}
func (q queue) Close()                      { q.inner.Close() }

func (q queue) ActivateAll(pods []*v1.Pod) error {
	q.inner.ActivateAll(pods)
	return nil
}

func (q queue) Notify(event target.Event) error {
	q.inner.Notify(eventOf(event))
	return nil
}

func (q queue) NotifyIf(event target.Event, check func(*v1.Pod) bool) error {
	q.inner.NotifyIf(eventOf(event), check)
	return nil
}

func eventOf(event target.Event) impl.Event {
	return impl.Event{Kind: eventKinds[event.Trigger], Object: &event.Object}
}

func (q queue) Nominate(pod *v1.Pod, node string) error {
	q.inner.Nominate(pod, node)
	return nil
}

func (q queue) Pop() (*target.Attempt, error) {
	popped, err := q.inner.Pop(context.Background())
	switch {
	case errors.Is(err, impl.ErrClosed):
		return nil, nil
	case err != nil:
		return nil, err
	case popped.Group.Name == "":
		return q.attempt(popped.Pods[0]), nil
	default:
		return q.groupAttempt(popped), nil
	}
}

func (q queue) attempt(pod *v1.Pod) *target.Attempt {
	return &target.Attempt{
		Pod:  pod,
		Done: func() { q.inner.Done(pod.UID) },
		Fail: func(f target.Failure) error {
			return q.inner.Fail(pod.UID, impl.Failure{Plugins: f.Plugins, Pending: f.Pending})
		},
	}
}

// Assume acts as a scheduler's Filter plugin, using the pods that the queue reports on the node.
func (q queue) Assume(pod *v1.Pod, node string, exclusive bool) (bool, error) {
	for _, other := range q.inner.OnNode(node) {
		holds := onNode(other) || *other.Pod.Spec.Priority >= *pod.Spec.Priority
		if exclusive && holds && other.Pod.UID != pod.UID {
			return false, q.inner.Fail(pod.UID, impl.Failure{Plugins: []string{trace.FitPlugin.String()}})
		}
	}
	return true, q.inner.Assume(pod.UID, node)
}

func (q queue) Bind(pod *v1.Pod) error {
	if pod.Spec.NodeName == "" {
		return q.inner.BindingFailed(pod)
	}
	return q.Add(pod)
}
