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
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	kubescheduler "k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

var mutantTraces = flag.Int("mutants", 0, "hunt the mutants of the real plugins with `N` traces")

// mutant is a real plugin that has dropped an event, or whose hint for one always answers Skip.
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

// actionsOf splits a set of actions. Every kind of update together counts as one.
func actionsOf(set fwk.ActionType) (actions []fwk.ActionType) {
	if set&fwk.Update == fwk.Update {
		set, actions = set&^fwk.Update, append(actions, fwk.Update)
	}
	for ; set != 0; set &= set - 1 {
		actions = append(actions, set&-set)
	}
	return actions
}

// mutated stands in for a plugin where the queue asks for its events.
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

// editing returns a suite that shows its plugins to a function once they are built, before the queue has asked them anything.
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
	plugins[i] = keepingPreFilter(framework.Framework.RunPreFilterPlugins, mutated{plugins[i], m})
}

// queuePlugin is the scheduler's EnqueueExtensions, which moved to another package in 1.35.
type queuePlugin interface {
	Name() string
	EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error)
}

type hasPreFilter[Result any] interface {
	PreFilter(context.Context, fwk.CycleState, *v1.Pod, []fwk.NodeInfo) (Result, *fwk.Status)
}

// keepingPreFilter leaves the mutant the PreFilter of its plugin, for the dry run. The first argument only gives the type of the result.
func keepingPreFilter[Result any](_ func(framework.Framework, context.Context, fwk.CycleState, *v1.Pod) (Result, *fwk.Status, sets.Set[string]), m mutated) queuePlugin {
	pre, ok := m.queuePlugin.(hasPreFilter[Result])
	if !ok {
		return m
	}
	return struct {
		mutated
		hasPreFilter[Result]
	}{m, pre}
}

// baseline is what random traces show of the real plugins.
type baseline struct {
	driver  *run.Runner
	mutants []mutant
	// refusing holds, for each plugin, the traces in which it refused a pod. No other can show its mutants.
	refusing map[string][]trace.Trace
	ids      map[string]bool
}

func newBaseline(t *testing.T, traces int) *baseline {
	b := &baseline{refusing: map[string][]trace.Trace{}, ids: map[string]bool{"": true}}
	b.driver = test.Open(t, editing(func(built framework.Framework) {
		plugins := built.EnqueueExtensions()
		b.mutants = nil
		for _, p := range plugins {
			if registrations, _ := p.EventsToRegister(context.Background()); p.Name() != vetoName {
				b.mutants = append(b.mutants, mutantsOf(p.Name(), registrations)...)
			}
		}
	}).Target())
	generator, source := generate.New(b.driver.Info, capability.Scope{}), generate.Seeded(1, 0)
	for range traces {
		tr := generator.Trace(source)
		id, notes := findingOf(t, b.driver, tr)
		b.ids[id] = true
		for note := range notes {
			if plugin, refused := strings.CutPrefix(note, "refused by "); refused {
				b.refusing[plugin] = append(b.refusing[plugin], tr)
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

// hunt returns the first finding that the real plugins do not give, and how many traces that took.
func (b *baseline) hunt(t *testing.T, m mutant) (id string, traces int) {
	d := test.Open(t, editing(m.apply).Target())
	for i, tr := range b.refusing[m.plugin] {
		if id, _ := findingOf(t, d, tr); !b.ids[id] {
			if unmutated, _ := findingOf(t, b.driver, tr); unmutated != id {
				return id, i + 1
			}
		}
	}
	return "", len(b.refusing[m.plugin])
}

func TestPluginMutants(t *testing.T) {
	if *mutantTraces == 0 {
		t.Skip("it takes minutes; see .ci/plugins")
	}
	b := newBaseline(t, *mutantTraces)
	mutants, caught := slices.Clone(b.mutants), 0
	slices.SortStableFunc(mutants, func(a, b mutant) int { return cmp.Compare(a.plugin, b.plugin) })
	for _, m := range mutants {
		id, traces := b.hunt(t, m)
		fmt.Printf("%-75s %4d traces  %s\n", m, traces, cmp.Or(id, "survives"))
		if id == "" {
			continue
		}
		if caught++; !strings.HasPrefix(id, wakeRule.Name+":"+m.plugin+".") {
			t.Errorf("%s: blamed on another", m)
		}
	}
	if fmt.Printf("caught %d of %d\n", caught, len(mutants)); 2*caught < len(mutants) {
		t.Error("that is less than half")
	}
}
