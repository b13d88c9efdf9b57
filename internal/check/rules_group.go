package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules about pod groups. The model checks each member separately, so these rules compare the members with each other.
var (
	groupMemberRule = &Rule{
		Name:       "group/member",
		Sentence:   "A pod in a group is incomplete only while its PodGroup does not exist, and pending only while it waits for its group's attempt to end. At those times it is in no other pool.",
		Symptoms:   []string{"not-incomplete", "not-pending", "stranded"},
		Needs:      capability.Groups,
		precedence: checkedFirst,
		checkPod: func(p *pass, m *misplacement) {
			switch {
			case !m.wrongInGroup():
			case m.want.Place == trace.Incomplete:
				p.reportPlace(m, "not-incomplete")
			case m.want.Place == trace.Pending:
				p.reportPlace(m, "not-pending")
			default:
				p.reportPlace(m, "stranded")
			}
		},
		checkState: func(p *pass) {
			for i := range p.pods {
				if pod := &p.pods[i]; pod.Place == trace.Pending && p.model.OpenGroup() != pod.Record.Root {
					p.reportPod(pod.Name, "stranded", "pod "+pod.Name, "queued with its group (the group has no open attempt)", "pending")
				}
			}
		},
	}

	groupEntryRule = &Rule{
		Name:       "group/entry",
		Sentence:   "The queued members of a pod group share one entry: they wait in the same pool and are popped together.",
		Symptoms:   []string{"split", "wrong-members"},
		Needs:      capability.Groups,
		precedence: checkedFirst,
		checkPop:   func(p *pass, pop popResult) { p.reportMismatch(pop, model.WrongMembers, "wrong-members") },
		checkState: func(p *pass) {
			pools := map[entry]trace.Place{}
			for i := range p.pods {
				pod := &p.pods[i]
				if pod.Record.Root == "" || !pod.Place.Queued() {
					continue
				}
				if other, ok := pools[entryOf(pod)]; ok && other != pod.Place {
					p.report("split", "group "+pod.Record.Root, "one pool", fmt.Sprintf("%s and %s", other, pod.Place))
				}
				pools[entryOf(pod)] = pod.Place
			}
		},
	}
	groupObjectRule = &Rule{
		Name:     "group/object",
		Sentence: "Popping a group returns the latest version of the group's object and of every group nested in it, and no other group.",
		Symptoms: []string{"stale", "wrong-tree"},
		Needs:    capability.Groups | capability.GroupUpdates,
		checkPop: checkGroupObject,
	}
)

func checkGroupObject(p *pass, pop popResult) {
	if len(pop.versions) == 0 || pop.mismatch != nil || p.model.OpenGroup() == "" {
		return
	}
	p.countChecks(1)
	want := p.model.OpenTree()
	got := slices.SortedFunc(slices.Values(pop.groups), func(a, b model.Group) int { return strings.Compare(a.String(), b.String()) })
	sameGroup := func(a, b model.Group) bool { return a.Name == b.Name && a.Composite == b.Composite }
	switch {
	case !slices.EqualFunc(want, got, sameGroup):
		p.report("wrong-tree", "pop", fmt.Sprint(want), fmt.Sprint(got))
	case !slices.Equal(want, got):
		p.report("stale", "pop", fmt.Sprint(want), fmt.Sprint(got))
	}
}

// entry identifies one item of a pool: either a pod without a group, or the root group of some members.
type entry struct {
	pod, root string
	composite bool
}

func entryOf(pod *model.Pod) entry {
	if pod.Group == "" {
		return entry{pod: pod.Name}
	}
	return entry{root: pod.Record.Root, composite: pod.Record.Composite}
}
