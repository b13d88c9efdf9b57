package driver

import (
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// checkNodes compares what is published and what is reserved with the model.
func (r *run) checkNodes(m *model.Model) *Violation {
	for pod := range m.Pods() {
		if v := r.checkPublished(m, &pod); v != nil {
			return v
		}
		if v := r.checkNomination(&pod); v != nil {
			return v
		}
	}
	for _, n := range r.seen.nominees {
		if pod := m.Pod(n.pod); pod.Place == trace.Gone {
			return r.checkNomination(&pod)
		}
	}
	return nil
}

func (r *run) checkPublished(m *model.Model, pod *model.Pod) *Violation {
	if !r.can.Has(profile.Binding) || m.Lagging() || pod.Place == trace.Bound {
		return nil
	}
	got := r.cluster.latest(pod.Name).Status.NominatedNodeName
	if got == pod.Published {
		return nil
	}
	symptom := "stale"
	if got == "" {
		symptom = "missing"
	}
	return &Violation{ID: rules.Published.ID(symptom), About: "the published node of " + pod.Name, Want: nodeList(pod.Published), Got: nodeList(got)}
}

func (r *run) checkNomination(pod *model.Pod) *Violation {
	got := r.seen.nodes(pod.Name)
	var id string
	switch {
	case pod.Nominated == "" && len(got) == 0, pod.Nominated != "" && len(got) == 1 && got[0] == pod.Nominated:
		return nil
	case pod.Place.OnNode() && slices.Contains(got, pod.Node):
		id = rules.CountedOnce.ID("doubled")
	case len(got) == 0:
		id = rules.Nomination.ID("lost")
	default:
		id = rules.Nomination.ID("stray")
	}
	return &Violation{ID: id, About: "the nodes reserved for " + pod.Name, Want: nodeList(pod.Nominated), Got: fmt.Sprintf("%q", got)}
}

func nodeList(node string) string {
	if node == "" {
		return "[]"
	}
	return fmt.Sprintf("[%q]", node)
}
