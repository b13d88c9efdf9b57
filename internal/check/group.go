package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules of pod groups. The model judges each member alone, so only these see the members side by side.
var (
	GroupMember = &Rule{
		Name:       "group/member",
		Sentence:   "A member is incomplete exactly while its group is unknown, and pending exactly while it waits for its group's attempt to end.",
		Symptoms:   []string{"not-incomplete", "not-pending", "stranded"},
		Needs:      capability.Groups,
		Precedence: Cause,
		Pod: func(p *Pass, s *Misplacement) {
			switch {
			case !s.wrongInGroup():
			case s.Want.Place == trace.Incomplete:
				p.objectTo(s, "not-incomplete")
			case s.Want.Place == trace.Pending:
				p.objectTo(s, "not-pending")
			default:
				p.objectTo(s, "stranded")
			}
		},
		State: func(p *Pass) {
			for i := range p.Pods {
				if pod := &p.Pods[i]; pod.Place == trace.Pending && p.Model.OpenGroup() != pod.Record.Root {
					p.ReportOf(pod.Name, "stranded", "pod "+pod.Name, "in its group's entry", "pending")
				}
			}
		},
	}

	GroupEntry = &Rule{
		Name:       "group/entry",
		Sentence:   "The queued members of a group share one entry: they wait in one pool and are popped together.",
		Symptoms:   []string{"split", "wrong-members"},
		Needs:      capability.Groups,
		Precedence: Cause,
		Pop:        func(p *Pass, pop Popped) { p.objectToPop(pop, model.WrongMembers, "wrong-members") },
		State: func(p *Pass) {
			pools := map[entry]trace.Place{}
			for i := range p.Pods {
				pod := &p.Pods[i]
				if pod.Record.Root == "" || !pod.Place.Queued() {
					continue
				}
				if other, ok := pools[entryOf(pod)]; ok && other != pod.Place {
					p.Report("split", "group "+pod.Record.Root, "one pool", fmt.Sprintf("%s and %s", other, pod.Place))
				}
				pools[entryOf(pod)] = pod.Place
			}
		},
	}
	GroupObject = &Rule{
		Name:     "group/object",
		Sentence: "A pop returns the latest version of its group, and of just the groups below it.",
		Symptoms: []string{"stale", "wrong-tree"},
		Needs:    capability.Groups | capability.GroupUpdates,
		Pop:      groupObject,
	}
)

func groupObject(p *Pass, pop Popped) {
	if len(pop.Versions) == 0 || pop.Mismatch != nil || p.Model.OpenGroup() == "" {
		return
	}
	p.Checked(1)
	want := p.Model.OpenTree()
	got := slices.SortedFunc(slices.Values(pop.Groups), func(a, b model.Group) int { return strings.Compare(a.String(), b.String()) })
	sameGroup := func(a, b model.Group) bool { return a.Name == b.Name && a.Composite == b.Composite }
	switch {
	case !slices.EqualFunc(want, got, sameGroup):
		p.Report("wrong-tree", "pop", fmt.Sprint(want), fmt.Sprint(got))
	case !slices.Equal(want, got):
		p.Report("stale", "pop", fmt.Sprint(want), fmt.Sprint(got))
	}
}

// entry tells apart what a pool counts as one: a pod alone, or the members of a tree.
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
