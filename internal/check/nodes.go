package check

import (
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules of which node a pod holds.
var (
	Nomination = &Rule{
		Name:     "nomination/reserved",
		Sentence: "A nominated pod reserves that one node, in every pool and in flight, until the nomination is cleared.",
		Symptoms: []string{"lost", "stray"},
		Needs:    capability.Nominees,
		State: func(p *Pass) {
			switch pod, nodes := p.firstMisnominated(); {
			case pod == nil || countedTwice(pod, nodes):
			case len(nodes) == 0:
				p.objectToNodes("lost", pod, nodes)
			default:
				p.objectToNodes("stray", pod, nodes)
			}
		},
		// A pod that is filed under no node reserves none, so the model can go on.
		Gauge: func() func(*Pass) {
			reported := false
			return func(p *Pass) {
				if pods := p.After.NominatedNowhere; len(pods) > 0 && !reported {
					reported = true
					p.objectToNodes("stray", &model.Pod{Name: slices.Min(pods)}, []string{""})
				}
			}
		},
	}

	CountedOnce = &Rule{
		Name:     "binding/once",
		Sentence: "An assumed or bound pod is in no pool, and counts on its node exactly once.",
		Symptoms: []string{"missing", "doubled", "stray"},
		Needs:    capability.Binding,
		Pod: func(p *Pass, s *Misplacement) {
			switch {
			case s.doubled() && s.Want.Place.OnNode():
				p.objectTo(s, "doubled")
			case s.wrongOnNode() && s.Want.Place.OnNode():
				p.objectTo(s, "missing")
			case s.wrongOnNode():
				p.objectTo(s, "stray")
			}
		},
		State: func(p *Pass) {
			if pod, nodes := p.firstMisnominated(); pod != nil && countedTwice(pod, nodes) {
				p.objectToNodes("doubled", pod, nodes)
			}
		},
	}

	Published = &Rule{
		Name:       "binding/published",
		Sentence:   "A pod's status names its node while its binding waits, and none once that has failed.",
		Symptoms:   []string{"missing", "stale"},
		Needs:      capability.Binding,
		Precedence: Cause,
		State: func(p *Pass) {
			if p.Model.Lagging() {
				return // The model has only the versions that the watch has delivered.
			}
			for i := range p.Pods {
				pod := &p.Pods[i]
				switch got := p.After.Published.Of(pod.Name); {
				case pod.Place == trace.Bound || areJust(got, pod.Published):
				case len(got) == 0:
					p.ReportOf(pod.Name, "missing", "the published node of "+pod.Name, quoted(pod.Published), "[]")
				default:
					p.ReportOf(pod.Name, "stale", "the published node of "+pod.Name, quoted(pod.Published), fmt.Sprintf("%q", got))
				}
			}
		},
	}

	Scheduled = &Rule{
		Name:       "binding/condition",
		Sentence:   "A bound pod's PodScheduled condition is true, and stays so.",
		Symptoms:   []string{"unscheduled"},
		Needs:      capability.Stalling,
		Precedence: Cause,
		State: func(p *Pass) {
			for i := range p.Pods {
				if p.Pods[i].Place == trace.Bound {
					p.Checked(1)
				}
			}
			for _, pod := range p.After.Unscheduled {
				p.ReportOf(pod, "unscheduled", "the PodScheduled condition of "+pod, "True", "False or Unknown")
			}
		},
	}

	Reserved = &Rule{
		Name:     "binding/reserved",
		Sentence: "A node that one pod holds is not given to a rival, and a free one is not refused.",
		Symptoms: []string{"taken", "refused"},
		Needs:    capability.Binding,
		Call: func(p *Pass, reply observation.Reply) {
			if reply.Op != trace.Assume || reply.Err != nil {
				return
			}
			switch surely, possibly := p.Model.Fits(p.Step); {
			case !reply.NoRoom && !possibly:
				p.ReportOf(p.Step.Pod, "taken", "pod "+p.Step.Pod, "no room on "+p.Step.Node, "assumed there")
			case reply.NoRoom && surely:
				p.ReportOf(p.Step.Pod, "refused", "pod "+p.Step.Pod, "assumed on "+p.Step.Node, "no room")
			}
		},
	}
)

// firstMisnominated returns the first pod that reserves other nodes than the model says, and those nodes.
func (p *Pass) firstMisnominated() (*model.Pod, []string) {
	accounted := 0
	for i := range p.Pods {
		nodes := p.After.Nominees.Of(p.Pods[i].Name)
		if !areJust(nodes, p.Pods[i].Nominated) {
			return &p.Pods[i], nodes
		}
		accounted += len(nodes)
	}
	if accounted == len(p.After.Nominees) {
		return nil, nil
	}
	for _, n := range p.After.Nominees {
		if p.Model.Pod(n.Pod).Place == trace.Gone {
			return &model.Pod{Name: n.Pod}, p.After.Nominees.Of(n.Pod)
		}
	}
	return nil, nil
}

// countedTwice reports whether a pod is nominated to the node that it is on.
func countedTwice(pod *model.Pod, nodes []string) bool {
	return pod.Place.OnNode() && slices.Contains(nodes, pod.Node)
}

// areJust reports whether nodes holds that one node or, if it is "", none.
func areJust(nodes []string, node string) bool {
	if node == "" {
		return len(nodes) == 0
	}
	return len(nodes) == 1 && nodes[0] == node
}

func (p *Pass) objectToNodes(symptom string, pod *model.Pod, nodes []string) {
	p.ReportOf(pod.Name, symptom, "the nodes reserved for "+pod.Name, quoted(pod.Nominated), fmt.Sprintf("%q", nodes))
}

func quoted(node string) string {
	if node == "" {
		return "[]"
	}
	return fmt.Sprintf("[%q]", node)
}
