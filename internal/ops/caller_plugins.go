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
	// An event's object says in these annotations that it is one, and how hints answer.
	eventAnnotation = "queueconform/event"
	onlyAnnotation  = "queueconform/only"
	byAnnotation    = "queueconform/by-"
	errorAnnotation = "queueconform/error"
)

var errScripted = errors.New("the trace asked for an error")

// FakePlugins plays the cast. It takes no lock: that would order the target's goroutines, and so hide its data races.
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

// CloseQuota makes the quota gate refuse a pod, or fail on it.
func (p *FakePlugins) CloseQuota(pod string, failing bool) {
	overQuota := maps.Clone(*p.overQuota.Load())
	overQuota[pod] = nil
	if failing {
		overQuota[pod] = errScripted
	}
	p.overQuota.Store(&overQuota)
}

// OpenQuota makes the quota gate admit a pod.
func (p *FakePlugins) OpenQuota(pod string) {
	overQuota := maps.Clone(*p.overQuota.Load())
	delete(overQuota, pod)
	p.overQuota.Store(&overQuota)
}

// profile returns one instance of each of the cast.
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

// instance is one of the cast, in one profile.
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
		// With an error it answers "open", to catch a queue that ignores the error.
		return true, err
	}
	facts := contract.GateInputs{SchedulingGates: len(pod.Spec.SchedulingGates) > 0, HoldLabel: pod.Labels[holdLabel] != "", OverQuota: overQuota}
	return in.serves(pod) && !facts.Closed().Has(in.role), nil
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
	case cause.GetUID() == pod.UID && pod.UID != "": // The room that a pod has made is no news to itself.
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
		// With an error it names no pod, to catch a queue that ignores the error.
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

// EventOf returns the event of a step, whose object tells the hints how to answer.
func EventOf(step trace.Step) target.Event {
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
