package ops

import (
	"errors"
	"maps"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

const (
	holdLabel = "queueconform/hold"
	// These annotations on an event's object tell the fake hints how to answer. The first tells a pod event from a pod update.
	eventAnnotation = "queueconform/event"
	onlyAnnotation  = "queueconform/only"
	byAnnotation    = "queueconform/by-"
	errorAnnotation = "queueconform/error"
)

var errScripted = errors.New("the trace asked for an error")

// FakePlugins implements the five fake plugins. It has no mutex, which would synchronize the target and hide its data races.
type FakePlugins struct {
	Answers Answers
	yield   func()
	nameOf  naming
	// overQuota maps each pod whose quota gate is closed to the error that the gate returns, if any.
	overQuota atomic.Pointer[map[string]error]
}

func newPlugins(yield func(), nameOf naming) *FakePlugins {
	p := &FakePlugins{yield: yield, nameOf: nameOf}
	p.overQuota.Store(&map[string]error{})
	return p
}

// closeQuota makes the quota gate refuse a pod or, if failing is set, return an error for the pod.
func (p *FakePlugins) closeQuota(pod string, failing bool) {
	overQuota := maps.Clone(*p.overQuota.Load())
	overQuota[pod] = nil
	if failing {
		overQuota[pod] = errScripted
	}
	p.overQuota.Store(&overQuota)
}

// openQuota makes the quota gate admit a pod.
func (p *FakePlugins) openQuota(pod string) {
	overQuota := maps.Clone(*p.overQuota.Load())
	delete(overQuota, pod)
	p.overQuota.Store(&overQuota)
}

// profile returns a scheduler profile with its own instance of each fake plugin.
func (p *FakePlugins) profile(name string, traits target.Traits) target.Profile {
	withheld := map[trace.Trigger]bool{trace.NodeFreed: !traits.FreedNodeWakes, trace.PodEvent: !traits.PodEvents}
	profile := target.Profile{Name: name, Sign: func(pod *v1.Pod) string { return signature(name, pod) }}
	for role := range trace.FakePlugins.All() {
		in := instance{p, role, name == SecondProfile}
		plugin := target.Plugin{Name: role.String(), Hint: in.hint}
		if contract.GatePlugins.Has(role) {
			plugin.Gate = in.gate
		}
		if contract.PreHintPlugins.Has(role) {
			plugin.PreHint = in.preHint
		}
		for trigger := range contract.NumTriggers {
			if trigger.Plugins().Has(role) && !withheld[trigger] {
				plugin.Triggers = append(plugin.Triggers, trigger)
			}
		}
		profile.Plugins = append(profile.Plugins, plugin)
	}
	return profile
}

// instance is one fake plugin in one scheduler profile.
type instance struct {
	*FakePlugins
	role   trace.Plugin
	second bool
}

func (in instance) serves(pod *v1.Pod) bool {
	return in.second == (pod.Spec.SchedulerName == SecondProfile)
}

func (in instance) gate(pod *v1.Pod) (open bool, err error) {
	in.yield()
	defer func() { in.Answers.add(in.role, open, err, gateAnswers) }()
	err, overQuota := (*in.overQuota.Load())[in.nameOf(pod)]
	if in.role == trace.QuotaPlugin && err != nil {
		// Return true along with the error, to catch a queue that ignores the error.
		return true, err
	}
	inputs := contract.GateInputs{SchedulingGates: len(pod.Spec.SchedulingGates) > 0, HoldLabel: pod.Labels[holdLabel] != "", OverQuota: overQuota}
	return in.serves(pod) && !inputs.Closed().Has(in.role), nil
}

func (in instance) hint(pod *v1.Pod, cause metav1.Object) (wake bool, err error) {
	in.yield()
	defer func() { in.Answers.add(in.role, wake, err, hintAnswers) }()
	script := cause.GetAnnotations()
	_, isPod := cause.(*v1.Pod)
	switch {
	case !in.serves(pod):
		return false, nil
	case isPod && script[eventAnnotation] == "":
		return cause.GetUID() == pod.UID, nil
	case cause.GetUID() == pod.UID && pod.UID != "": // A pod is not woken by the room that it has freed itself.
		return false, nil
	case in.skips(script, in.nameOf(pod)):
		return false, nil
	case script[errorAnnotation] != "":
		return false, errScripted
	default:
		return true, nil
	}
}

func (in instance) preHint(cause metav1.Object) (only []types.NamespacedName, err error) {
	in.yield()
	defer func() { in.Answers.add(in.role, only == nil, err, preHintAnswers) }()
	switch script := cause.GetAnnotations(); {
	case in.skips(script, ""):
		return []types.NamespacedName{target.KeyOf(script[onlyAnnotation])}, nil
	case script[errorAnnotation] != "":
		// Return an empty list along with the error, to catch a queue that ignores the error.
		return []types.NamespacedName{}, errScripted
	default:
		return nil, nil
	}
}

func (in instance) skips(script map[string]string, pod string) bool {
	if script[onlyAnnotation] == "" {
		return false
	}
	var some trace.Plugins
	for plugin := range trace.FakePlugins.All() {
		if script[byAnnotation+plugin.String()] != "" {
			some |= plugin.Set()
		}
	}
	return contract.SkippingHints(script[onlyAnnotation], some, pod).Has(in.role)
}

// eventOf returns the event for an event step. The annotations of the event's object tell the fake hints how to answer.
func eventOf(step trace.Step) target.Event {
	event := target.Event{Trigger: step.Trigger, Object: metav1.ObjectMeta{Name: step.Trigger.String()}}
	annotate := func(holds bool, key, value string) {
		if holds {
			metav1.SetMetaDataAnnotation(&event.Object, key, value)
		}
	}
	annotate(step.Trigger == trace.PodEvent, eventAnnotation, "true")
	annotate(step.Pod != "", onlyAnnotation, step.Pod)
	annotate(step.Error, errorAnnotation, "true")
	for plugin := range step.Plugins.All() {
		annotate(true, byAnnotation+plugin.String(), "true")
	}
	return event
}
