package check

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/model"
)

// The rules about which pod a pop returns.
var (
	popOrderRule = &Rule{
		Name:     "order/pop",
		Sentence: "Pop returns the first active pod in queue order. If no pod is active and the queue may pop from backoff, it returns the first pod there whose last attempt was a rejection, not an error.",
		Symptoms: []string{"not-poppable", "out-of-turn", "wrong-tie"},
		checkPop: func(p *pass, pop popResult) {
			p.countChecks(len(pop.versions))
			if !p.draining {
				p.reportMismatch(pop, model.NotPoppable, "not-poppable")
			}
			p.reportMismatch(pop, model.OutOfTurn, "out-of-turn")
			p.reportMismatch(pop, model.WrongTie, "wrong-tie")
		},
	}

	latestRule = &Rule{
		Name:     "order/latest",
		Sentence: "Pop returns the latest version of the pod.",
		Symptoms: []string{"stale"},
		Needs:    capability.Updates | capability.Objects,
		checkPop: func(p *pass, pop popResult) { p.reportMismatch(pop, model.StaleVersion, "stale") },
	}
)

// reportMismatch reports a violation if the model rejected the pop for the given reason.
func (p *pass) reportMismatch(pop popResult, reason model.MismatchReason, symptom string) {
	if pop.mismatch != nil && pop.mismatch.Reason == reason {
		p.report(symptom, "pop", pop.mismatch.Want, pop.mismatch.Got)
		v := &p.violations[len(p.violations)-1]
		for _, popped := range pop.versions {
			v.Pods = append(v.Pods, popped.Name)
		}
		// The bug may as well be in how the queue treated the pod that was passed over.
		for _, word := range strings.FieldsFunc(pop.mismatch.Want, func(r rune) bool { return r == ' ' || r == ',' }) {
			if reason == model.OutOfTurn && slices.ContainsFunc(p.pods, func(pod model.Pod) bool { return pod.Name == word }) {
				v.Pods = append(v.Pods, word)
			}
		}
	}
}
