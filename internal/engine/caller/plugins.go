package caller

import (
	"errors"
	"maps"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/queueconform/queueconform/internal/cast"
	"github.com/queueconform/queueconform/internal/count"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

const (
	holdLabel = "queueconform/hold"
	// An event's object says in these annotations how hints answer.
	onlyAnnotation  = "queueconform/only"
	errorAnnotation = "queueconform/error"
)

var errScripted = errors.New("the trace asked for an error")

// Plugins plays the cast. It takes no lock: that would order the target's goroutines, and so hide its data races.
type Plugins struct {
	yield func()
	// overQuota maps each pod whose quota gate is closed to the error that the gate returns, if any.
	overQuota atomic.Pointer[map[string]error]
}

func newPlugins(yield func()) *Plugins {
	p := &Plugins{yield: yield}
	p.overQuota.Store(&map[string]error{})
	return p
}

func (p *Plugins) all(traits target.Traits) []target.Plugin {
	plugins := make([]target.Plugin, 0, count.Plugins)
	for member := range trace.Cast.All() {
		plugin := target.Plugin{Name: member.String(), Hint: p.hint}
		if cast.Gates.Has(member) {
			plugin.Gate = func(pod *v1.Pod) (bool, error) { return p.gate(member, pod) }
		}
		for trigger := range count.Triggers {
			if trigger.Plugins().Has(member) && (trigger != trace.NodeFreed || traits.FreedNodeWakes) {
				plugin.Triggers = append(plugin.Triggers, trigger)
			}
		}
		plugins = append(plugins, plugin)
	}
	return plugins
}

func (p *Plugins) gate(gate trace.Plugin, pod *v1.Pod) (open bool, err error) {
	p.yield()
	err, overQuota := (*p.overQuota.Load())[pod.Name]
	if gate == trace.QuotaPlugin && err != nil {
		// With an error it answers "open", to catch a queue that ignores the error.
		return true, err
	}
	facts := cast.Pod{SchedulingGates: len(pod.Spec.SchedulingGates) > 0, HoldLabel: pod.Labels[holdLabel] != "", OverQuota: overQuota}
	return !facts.Closed().Has(gate), nil
}

// CloseQuota makes the quota gate refuse a pod, or fail on it.
func (p *Plugins) CloseQuota(pod string, failing bool) {
	overQuota := maps.Clone(*p.overQuota.Load())
	overQuota[pod] = nil
	if failing {
		overQuota[pod] = errScripted
	}
	p.overQuota.Store(&overQuota)
}

// OpenQuota makes the quota gate admit a pod.
func (p *Plugins) OpenQuota(pod string) {
	overQuota := maps.Clone(*p.overQuota.Load())
	delete(overQuota, pod)
	p.overQuota.Store(&overQuota)
}

func (p *Plugins) hint(pod *v1.Pod, cause metav1.Object) (bool, error) {
	p.yield()
	if changed, ok := cause.(*v1.Pod); ok {
		return changed.UID == pod.UID, nil
	}
	switch script := cause.GetAnnotations(); {
	case cause.GetUID() == pod.UID && pod.UID != "": // The room that a pod has made is no news to itself.
		return false, nil
	case cast.Skips(script[onlyAnnotation], pod.Name):
		return false, nil
	case script[errorAnnotation] != "":
		return false, errScripted
	default:
		return true, nil
	}
}

// EventOf returns the event of a step, whose object tells the hints how to answer.
func EventOf(step trace.Step) target.Event {
	event := target.Event{Trigger: step.Trigger, Object: metav1.ObjectMeta{Name: step.Trigger.String()}}
	if step.Pod != "" {
		metav1.SetMetaDataAnnotation(&event.Object, onlyAnnotation, step.Pod)
	}
	if step.Error {
		metav1.SetMetaDataAnnotation(&event.Object, errorAnnotation, "true")
	}
	return event
}
