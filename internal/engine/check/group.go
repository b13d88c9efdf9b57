package check

import (
	"fmt"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules of pod groups. The model judges each member alone, so only these see the members side by side.
var (
	GroupMember = &Rule{
		Name:       "group/member",
		Sentence:   "A member is incomplete exactly while its group is unknown, and pending exactly while it waits for its group's attempt to end.",
		Symptoms:   []string{"not-incomplete", "not-pending", "stranded"},
		Needs:      profile.Groups,
		Precedence: Cause,
		Pod: func(p *Pass, s *Sighting) {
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
				if pod := &p.Pods[i]; pod.Place == trace.Pending && p.Model.OpenGroup() != pod.Group {
					p.Report("stranded", "pod "+pod.Name, "in its group's entry", "pending")
				}
			}
		},
	}

	GroupEntry = &Rule{
		Name:       "group/entry",
		Sentence:   "The queued members of a group share one entry: they wait in one pool and are popped together.",
		Symptoms:   []string{"split", "wrong-members"},
		Needs:      profile.Groups,
		Precedence: Cause,
		Pop:        func(p *Pass, pop Popped) { p.objectToPop(pop, model.WrongMembers, "wrong-members") },
		State: func(p *Pass) {
			pools := map[string]trace.Place{}
			for i := range p.Pods {
				pod := &p.Pods[i]
				if pod.Group == "" || !pod.Place.Queued() {
					continue
				}
				if other, ok := pools[pod.Group]; ok && other != pod.Place {
					p.Report("split", "group "+pod.Group, "one pool", fmt.Sprintf("%s and %s", other, pod.Place))
				}
				pools[pod.Group] = pod.Place
			}
		},
	}
)
