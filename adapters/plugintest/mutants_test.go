package plugintest

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	kubescheduler "k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

var mutantTraces = flag.Int("mutants", 0, "try to catch the mutants of the default plugins with `N` random traces")

// mutant is a default plugin that does not register for one event or, if skips is set, always returns QueueSkip for that event.
type mutant struct {
	plugin string
	event  fwk.ClusterEvent
	skips  bool
}

func (m mutant) String() string {
	change := map[bool]string{false: "drops", true: "skips"}[m.skips]
	var actions []string
	for _, action := range actionsOf(m.event.ActionType) {
		actions = append(actions, action.String())
	}
	return fmt.Sprintf("%s %s %s/%s", m.plugin, change, path.Base(string(m.event.Resource)), strings.Join(actions, "+"))
}

func mutantsOf(plugin string, registrations []fwk.ClusterEventWithHint) (all []mutant) {
	for _, r := range registrations {
		all = append(all, mutant{plugin, r.Event, true})
		for _, action := range actionsOf(r.Event.ActionType) {
			all = append(all, mutant{plugin, fwk.ClusterEvent{Resource: r.Event.Resource, ActionType: action}, false})
		}
	}
	return all
}

// actionsOf splits an ActionType into its bits. If all the update bits are set, they stay together as one action.
func actionsOf(set fwk.ActionType) (actions []fwk.ActionType) {
	if set&fwk.Update == fwk.Update {
		set, actions = set&^fwk.Update, append(actions, fwk.Update)
	}
	for ; set != 0; set &= set - 1 {
		actions = append(actions, set&-set)
	}
	return actions
}

// mutated wraps a plugin, and applies the mutant to the result of EventsToRegister.
type mutated struct {
	queuePlugin
	mutant
}

func (m mutated) EventsToRegister(ctx context.Context) ([]fwk.ClusterEventWithHint, error) {
	all, err := m.queuePlugin.EventsToRegister(ctx)
	for i := range all {
		switch r := &all[i]; {
		case m.skips && r.Event == m.event:
			r.QueueingHintFn = func(klog.Logger, *v1.Pod, any, any) (fwk.QueueingHint, error) { return fwk.QueueSkip, nil }
		case !m.skips && r.Event.Resource == m.event.Resource:
			r.Event.ActionType &^= m.event.ActionType
		}
	}
	return slices.DeleteFunc(all, func(r fwk.ClusterEventWithHint) bool { return r.Event.ActionType == 0 }), err
}

// editing returns a suite that calls edit with the framework after the plugins are built, and before the queue reads their events.
func editing(edit func(framework.Framework)) Suite {
	var built framework.Framework
	return Suite{
		Others: registryOf(vetoName, func(_ context.Context, h framework.Framework) scheduler.NamedPlugin {
			built = h
			return veto{}
		}),
		Options: []kubescheduler.Option{kubescheduler.WithBuildFrameworkCapturer(func(config.KubeSchedulerProfile) { edit(built) })},
	}
}

func (m mutant) apply(built framework.Framework) {
	plugins, i := built.EnqueueExtensions(), 0
	for plugins[i].Name() != m.plugin {
		i++
	}
	plugins[i] = mutated{plugins[i], m}
}

// queuePlugin is the scheduler's EnqueueExtensions, which moved to another package in 1.35.
type queuePlugin interface {
	Name() string
	EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error)
}

// baseline holds the results of random traces on the unmutated plugins.
type baseline struct {
	runner  *run.Runner
	mutants []mutant
	// rejecting maps a plugin to the traces in which it rejected a pod. Only those traces can catch the plugin's mutants.
	rejecting map[string][]trace.Trace
	ids       map[string]bool
}

func newBaseline(t *testing.T, count int) *baseline {
	b := &baseline{rejecting: map[string][]trace.Trace{}, ids: map[string]bool{"": true}}
	// A mutant changes only which events wake a pod, so the other rules would just cost time.
	b.runner = test.Open(t, withOnlyWakeRule(editing(func(built framework.Framework) {
		plugins := built.EnqueueExtensions()
		b.mutants = nil
		for _, p := range plugins {
			if registrations, _ := p.EventsToRegister(context.Background()); (Suite{}).mayBlame(p.Name()) {
				b.mutants = append(b.mutants, mutantsOf(p.Name(), registrations)...)
			}
		}
	}).Target()))
	var traces []trace.Trace
	if *fuzzedDir != "" {
		traces = fuzzedTraces(t, count)
	} else {
		traces = generatedTraces(b.runner.Info, count)
	}
	for _, tr := range traces {
		id, notes := findingOf(t, b.runner, tr)
		b.ids[id] = true
		for note := range notes {
			if plugin, rejected := strings.CutSuffix(note, rejectedNote("")); rejected {
				b.rejecting[plugin] = append(b.rejecting[plugin], tr)
			}
		}
	}
	return b
}

func findingOf(t *testing.T, d *run.Runner, tr trace.Trace) (id string, notes map[string]int) {
	result, err := d.Run(t, tr, run.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Violations) > 0 {
		id = result.Violations[0].ID
	}
	return id, result.Tally.Notes
}

// search returns the id of the first violation that only the mutant causes, or "", and the number of traces that it ran.
func (b *baseline) search(t *testing.T, m mutant) (id string, traces int) {
	mutated := test.Open(t, withOnlyWakeRule(editing(m.apply).Target()))
	for i, tr := range b.rejecting[m.plugin] {
		if id, _ := findingOf(t, mutated, tr); !b.ids[id] {
			if unmutated, _ := findingOf(t, b.runner, tr); unmutated != id {
				return id, i + 1
			}
		}
	}
	return "", len(b.rejecting[m.plugin])
}

func TestPluginMutants(t *testing.T) {
	if *mutantTraces == 0 {
		t.Skip("this test takes minutes, and runs only with -mutants; see .ci/plugins")
	}
	b := newBaseline(t, *mutantTraces)
	mutants, caught := slices.Clone(b.mutants), 0
	slices.SortStableFunc(mutants, func(a, b mutant) int { return cmp.Compare(a.plugin, b.plugin) })
	for _, m := range mutants {
		id, traces := b.search(t, m)
		fmt.Printf("%-75s %4d traces  %s\n", m, traces, cmp.Or(id, "survives"))
		if id == "" {
			continue
		}
		if caught++; !strings.HasPrefix(id, wakeRule.Name+":"+m.plugin+".") {
			t.Errorf("%s: the finding %s blames a different plugin", m, id)
		}
	}
	if fmt.Printf("caught %d of %d\n", caught, len(mutants)); 2*caught < len(mutants) {
		t.Error("fewer than half of the mutants were caught")
	}
}
