package check

import (
	"slices"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// mayLosePod reports whether, in some order, a timer or a step takes a pod out
// of a pool that a pop takes from. Only then may a pop that has seen the pod err.
func mayLosePod(m model.Reference, h model.History) bool {
	delayed := following(m, model.History{Delay: h.Delay})
	return len(h.Steps) > contract.MaxBatchSteps || lostPod(m, delayed) || someOrderLosesPod(delayed, h.Steps)
}

func someOrderLosesPod(m model.Reference, steps []trace.Step) bool {
	for i := range steps {
		next := following(m, model.History{Steps: steps[i : i+1]})
		if lostPod(m, next) || someOrderLosesPod(next, slices.Concat(steps[:i], steps[i+1:])) {
			return true
		}
	}
	return false
}

func following(m model.Reference, h model.History) model.Reference {
	next, _ := m.Explain(h, func(model.Reference) bool { return true })
	return next
}

func lostPod(before, after model.Reference) bool {
	for _, pod := range before.AppendPods(nil) {
		now := after.Pod(pod.Name)
		for _, pool := range []trace.Place{trace.Active, trace.Backoff} {
			if pod.Places.Has(pool) && now.Places != 1<<pool {
				return true
			}
		}
	}
	return false
}
