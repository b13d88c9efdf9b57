package check

import (
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules about the node that a pod is nominated, assumed or bound to.
var (
	nominationRule = &Rule{
		Name:     "nomination/reserved",
		Sentence: "The nominator keeps a pod on its nominated node and on no other, whether it is queued or in flight, until the nomination is cleared.",
		Symptoms: []string{"lost", "stray"},
		Needs:    capability.Nominees,
		checkState: func(p *pass) {
			switch pod, nodes := p.firstMisnominated(); {
			case pod == nil || countedTwice(pod, nodes):
			case len(nodes) == 0:
				p.reportNominations("lost", pod, nodes)
			default:
				p.reportNominations("stray", pod, nodes)
			}
		},
		// A pod nominated to the empty node name reserves no real node, so this violation need not end the trace.
		newGaugeCheck: func() func(*pass) {
			reported := false
			return func(p *pass) {
				if pods := p.after.NominatedNowhere; len(pods) > 0 && !reported {
					reported = true
					p.reportNominations("stray", &model.Pod{Name: slices.Min(pods)}, []string{""})
				}
			}
		},
	}

	countedOnceRule = &Rule{
		Name:     "binding/once",
		Sentence: "An assumed or bound pod is in no pool, and is counted on its node exactly once.",
		Symptoms: []string{"missing", "doubled", "stray"},
		Needs:    capability.Binding,
		checkPod: func(p *pass, m *misplacement) {
			switch {
			case m.doubled() && m.want.Place.OnNode():
				p.reportPlace(m, "doubled")
			case m.wrongOnNode() && m.want.Place.OnNode():
				p.reportPlace(m, "missing")
			case m.wrongOnNode():
				p.reportPlace(m, "stray")
			}
		},
		checkState: func(p *pass) {
			if pod, nodes := p.firstMisnominated(); pod != nil && countedTwice(pod, nodes) {
				p.reportNominations("doubled", pod, nodes)
			}
		},
	}

	publishedRule = &Rule{
		Name:       "binding/published",
		Sentence:   "A pod's status.nominatedNodeName names its node while its binding is waiting, and is cleared if the binding fails.",
		Symptoms:   []string{"missing", "stale"},
		Needs:      capability.Binding,
		precedence: checkedFirst,
		checkState: func(p *pass) {
			if p.model.Lagging() {
				return // While the watch lags, the model has not seen the latest status of each pod.
			}
			for i := range p.pods {
				pod := &p.pods[i]
				switch got := p.after.Published.Of(pod.Name); {
				case pod.Place == trace.Bound || isOnly(got, pod.Published):
				case len(got) == 0:
					p.reportPod(pod.Name, "missing", "status.nominatedNodeName of "+pod.Name, quoted(pod.Published), "[]")
				default:
					p.reportPod(pod.Name, "stale", "status.nominatedNodeName of "+pod.Name, quoted(pod.Published), fmt.Sprintf("%q", got))
				}
			}
		},
	}

	// Scheduled is the rule about the PodScheduled condition of a bound pod.
	Scheduled = &Rule{
		Name:       "binding/condition",
		Sentence:   "A bound pod's PodScheduled condition is True, and stays True.",
		Symptoms:   []string{"unscheduled"},
		Needs:      capability.Stalling,
		precedence: checkedFirst,
		checkState: func(p *pass) {
			for i := range p.pods {
				if p.pods[i].Place == trace.Bound {
					p.countChecks(1)
				}
			}
			for _, pod := range p.after.Unscheduled {
				p.reportPod(pod, "unscheduled", "the PodScheduled condition of "+pod, "True", "False or Unknown")
			}
		},
	}

	reservedRule = &Rule{
		Name:     "binding/reserved",
		Sentence: "A pod is not assumed on a node whose room another pod has taken or reserved, and is not refused a node that has room.",
		Symptoms: []string{"taken", "refused"},
		Needs:    capability.Binding,
		checkCall: func(p *pass, reply observation.Reply) {
			if reply.Op != trace.Assume || reply.Err != nil {
				return
			}
			switch surely, possibly := p.model.Fits(p.step); {
			case !reply.NoRoom && !possibly:
				p.reportPod(p.step.Pod, "taken", "pod "+p.step.Pod, "no room on "+p.step.Node, "assumed there")
			case reply.NoRoom && surely:
				p.reportPod(p.step.Pod, "refused", "pod "+p.step.Pod, "assumed on "+p.step.Node, "no room")
			}
		},
	}
)

// firstMisnominated returns the first pod whose nominated nodes differ from the model's, and the nodes that the target shows.
func (p *pass) firstMisnominated() (*model.Pod, []string) {
	accounted := 0
	for i := range p.pods {
		nodes := p.after.Nominees.Of(p.pods[i].Name)
		if !isOnly(nodes, p.pods[i].Nominated) {
			return &p.pods[i], nodes
		}
		accounted += len(nodes)
	}
	if accounted == len(p.after.Nominees) {
		return nil, nil
	}
	for _, n := range p.after.Nominees {
		if p.model.Pod(n.Pod).Place == trace.Gone {
			return &model.Pod{Name: n.Pod}, p.after.Nominees.Of(n.Pod)
		}
	}
	return nil, nil
}

// countedTwice reports whether a pod is still nominated to the node that it is assumed on or bound to.
func countedTwice(pod *model.Pod, nodes []string) bool {
	return pod.Place.OnNode() && slices.Contains(nodes, pod.Node)
}

// isOnly reports whether nodes holds exactly the given node. If node is "", nodes must be empty.
func isOnly(nodes []string, node string) bool {
	if node == "" {
		return len(nodes) == 0
	}
	return len(nodes) == 1 && nodes[0] == node
}

func (p *pass) reportNominations(symptom string, pod *model.Pod, nodes []string) {
	p.reportPod(pod.Name, symptom, "the nodes reserved for "+pod.Name, quoted(pod.Nominated), fmt.Sprintf("%q", nodes))
}

func quoted(node string) string {
	if node == "" {
		return "[]"
	}
	return fmt.Sprintf("[%q]", node)
}
