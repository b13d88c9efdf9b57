package check

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules about which place a pod is in.
var (
	onePlaceRule = &Rule{
		Name:      "membership/one-place",
		Sentence:  "Every pod that the queue knows is in exactly one place, and a deleted pod is in no pool.",
		invariant: true,
		Symptoms:  []string{"lost", "doubled", "ghost", "misplaced"},
		Needs:     capability.Listing,
		checkPop: func(p *pass, pop popResult) {
			p.countChecks(len(pop.versions))
			p.reportMismatch(pop, model.PoppedTwice, "doubled")
			p.reportMismatch(pop, model.PoppedDeleted, "ghost")
		},
		checkPod: func(p *pass, m *misplacement) {
			switch {
			case m.doubled() && !m.want.Place.OnNode():
				p.reportPlace(m, "doubled")
			case m.wrongExistence() && m.want.Place == trace.Gone:
				p.reportPlace(m, "ghost")
			case m.wrongExistence():
				p.reportPlace(m, "lost")
			case m.misrouted() && !m.skippedGates() && m.got.Place == trace.Unschedulable:
				p.reportPlace(m, "misplaced")
			}
		},
	}

	inFlightRule = &Rule{
		Name:      "membership/in-flight",
		Sentence:  "A pod is in flight from when it is popped until its scheduling attempt ends, and at no other time.",
		invariant: true,
		Symptoms:  []string{"leaked", "forgotten"},
		Needs:     capability.InFlightListing,
		checkPod: func(p *pass, m *misplacement) {
			switch {
			case m.forgotten():
				p.reportPlace(m, "forgotten")
			case m.leaked():
				p.reportPlace(m, "leaked")
			}
		},
	}

	gatesRule = &Rule{
		Name:     "membership/gates",
		Sentence: "The queue runs the PreEnqueue plugins before a pod becomes ready to pop, and keeps the pod gated if one of them refuses it.",
		Symptoms: []string{"skipped", "needless", "wrong-blame"},
		Needs:    capability.Listing | capability.Gates,
		checkPod: func(p *pass, m *misplacement) {
			switch {
			case m.skippedGates():
				p.reportPlace(m, "skipped")
			case m.misrouted() && m.got.Place == trace.Gated:
				p.reportPlace(m, "needless")
			case m.wrongBlame():
				p.reportPlace(m, "wrong-blame")
			}
		},
	}

	wakeRule = &Rule{
		Name:     "membership/wake",
		Sentence: "A cluster event or pod update wakes an unschedulable or gated pod if it could help that pod, and not otherwise.",
		Symptoms: []string{"missed", "needless"},
		Needs:    capability.Listing | capability.Parking,
		checkPod: func(p *pass, m *misplacement) {
			switch {
			case m.dueToTime() || m.ignoredActivation(): // timing/timeout and membership/activate report these cases.
			case m.notWoken():
				p.reportPlace(m, "missed")
			case m.wokenNeedlessly():
				p.reportPlace(m, "needless")
			}
		},
	}

	activateRule = &Rule{
		Name:     "membership/activate",
		Sentence: "Activating an unschedulable, gated or backing-off pod moves it to active, unless a PreEnqueue plugin refuses it.",
		Symptoms: []string{"ignored"},
		Needs:    capability.Listing | capability.Activation,
		checkPod: func(p *pass, m *misplacement) {
			if m.ignoredActivation() {
				p.reportPlace(m, "ignored")
			}
		},
	}
)

func (m *misplacement) ignoredActivation() bool {
	return m.notWoken() && m.op == trace.Activate && m.got.Place == m.from.Place && !m.missedTimeout()
}
