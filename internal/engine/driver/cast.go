package driver

import (
	"errors"
	"maps"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

// cast plays the plugins. It takes no lock: that would order the target's goroutines, and so hide its data races.
type cast struct {
	*schedule
	// overQuota maps each pod whose quota gate is closed to the error that the gate returns, if any.
	overQuota atomic.Pointer[map[string]error]
}

func newCast(s *schedule) *cast {
	c := &cast{schedule: s}
	c.overQuota.Store(&map[string]error{})
	return c
}

func (c *cast) plugins() []target.Plugin {
	plugins := make([]target.Plugin, 0, trace.QuotaPlugin+1)
	for p := range trace.Cast.All() {
		plugin := target.Plugin{Name: p.String(), Gate: c.gate(p), Hint: c.hint}
		for trigger := range trace.GatesRemoved + 1 {
			if trigger.Plugins().Has(p) {
				plugin.Triggers = append(plugin.Triggers, trigger)
			}
		}
		plugins = append(plugins, plugin)
	}
	return plugins
}

func (c *cast) gate(p trace.Plugin) func(*v1.Pod) (bool, error) {
	if p < trace.GatesPlugin {
		return nil
	}
	return func(pod *v1.Pod) (bool, error) {
		c.yield()
		switch p {
		case trace.GatesPlugin:
			return len(pod.Spec.SchedulingGates) == 0, nil
		case trace.HoldPlugin:
			return pod.Labels[holdLabel] == "", nil
		default:
			err, closed := (*c.overQuota.Load())[pod.Name]
			// With an error it answers "open", to catch a queue that ignores the error.
			return !closed || err != nil, err
		}
	}
}

func (c *cast) setQuota(step trace.Step) {
	overQuota := maps.Clone(*c.overQuota.Load())
	switch {
	case step.Op == trace.Ungate:
		delete(overQuota, step.Pod)
	case step.Error:
		overQuota[step.Pod] = errScripted
	default:
		overQuota[step.Pod] = nil
	}
	c.overQuota.Store(&overQuota)
}

func (c *cast) hint(pod *v1.Pod, cause metav1.Object) (bool, error) {
	c.yield()
	if changed, ok := cause.(*v1.Pod); ok {
		return changed.UID == pod.UID, nil
	}
	switch script := cause.GetAnnotations(); {
	case script[onlyAnnotation] != "" && script[onlyAnnotation] != pod.Name:
		return false, nil
	case script[errorAnnotation] != "":
		return false, errScripted
	default:
		return true, nil
	}
}

func eventOf(step trace.Step) target.Event {
	event := target.Event{Trigger: step.Trigger, Object: metav1.ObjectMeta{Name: step.Trigger.String()}}
	if step.Pod != "" {
		metav1.SetMetaDataAnnotation(&event.Object, onlyAnnotation, step.Pod)
	}
	if step.Error {
		metav1.SetMetaDataAnnotation(&event.Object, errorAnnotation, "true")
	}
	return event
}
