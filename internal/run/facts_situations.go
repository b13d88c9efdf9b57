package run

import (
	"slices"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Facts about situations that take several steps to set up.
const (
	// A pod was deleted and added again during a lag. recreatedInRelist also says that a relist step ended the lag.
	recreatedInLag, recreatedInRelist = "recreated=in-lag", "recreated=in-relist"
	// outsiderFails says that a pod outside every group failed while a group's attempt was open.
	outsiderFails = "outsider=fails"
)

// lagWatcher is shown each step that was not idle, and detects a pod that is deleted and added again during a lag.
type lagWatcher struct {
	lagging, recreated bool
	deleted            []string
}

func (w *lagWatcher) see(step trace.Step) []fact {
	switch step.Op {
	case trace.Lag:
		w.lagging = true
	case trace.Delete:
		if w.lagging {
			w.deleted = append(w.deleted, step.Pod)
		}
	case trace.Add, trace.Update:
		if slices.Contains(w.deleted, step.Pod) {
			w.recreated = true
			return []fact{{Word: recreatedInLag}}
		}
	case trace.Relist, trace.CatchUp, trace.Restart:
		recreated := w.recreated
		if *w = (lagWatcher{}); recreated && step.Op == trace.Relist {
			return []fact{{Word: recreatedInRelist}}
		}
	}
	return nil
}

// failsBesideGroup reports whether step, which the model has not applied yet, has the fact outsiderFails.
func failsBesideGroup(m model.Reference, step trace.Step) bool {
	fails := step.Op == trace.Fail || step.Op == trace.Stall || step.Op == trace.Bind && step.Error || step.Op == trace.Assume && step.Exclusive
	return fails && m.OpenGroup() != "" && m.Pod(step.Pod).Group == ""
}
