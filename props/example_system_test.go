package props_test

import (
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// nodeCapacity is how many pods fit on the cluster's only node.
const nodeCapacity = 2

// scheduler stands for the system under test. It binds pods in order of arrival, until the node has limit pods.
type scheduler struct {
	limit          int
	waiting, bound []string
}

// Do takes one of the target's Steps. It returns false if the step does not apply.
func (s *scheduler) Do(name string, words []string) (applied bool, err error) {
	isPod := func(pod string) bool { return pod == words[0] }
	exists := slices.ContainsFunc(s.waiting, isPod) || slices.ContainsFunc(s.bound, isPod)
	switch {
	case name == "create" && !exists:
		s.waiting = append(s.waiting, words[0])
	case name == "remove" && exists:
		s.waiting, s.bound = slices.DeleteFunc(s.waiting, isPod), slices.DeleteFunc(s.bound, isPod)
	default:
		return false, nil
	}
	return true, nil
}

// Settle schedules until nothing is left to do, and says where each pod is.
func (s *scheduler) Settle() (pods []target.PodState) {
	for len(s.waiting) > 0 && len(s.bound) < s.limit {
		s.bound, s.waiting = append(s.bound, s.waiting[0]), s.waiting[1:]
	}
	for _, pod := range s.waiting {
		pods = append(pods, target.PodState{Name: pod, Place: trace.Unschedulable})
	}
	for _, pod := range s.bound {
		pods = append(pods, target.PodState{Name: pod, Place: trace.Bound, Node: "n1"})
	}
	return pods
}

func (*scheduler) Close() {}

func checkCapacity(s *scheduler) target.Result {
	result := target.Result{Checks: 1}
	if len(s.bound) > nodeCapacity {
		// The finding's id is "node/capacity:exceeded".
		result.Violation = &target.Violation{
			Symptom: []string{"exceeded"},
			About:   "n1", Want: fmt.Sprint("at most ", nodeCapacity, " pods"), Got: fmt.Sprint(len(s.bound)),
		}
	}
	return result
}

func schedulerTarget(limit int) target.Target {
	return target.Target{
		// Random traces are made of these steps, as in "do create a", and of advance.
		Steps: []target.Step{{Form: "create a|b|c|d", Weight: 4}, {Form: "remove a|b|c|d"}},
		System: &target.SystemSpec{
			New: func(target.Config) (target.System, error) { return &scheduler{limit: limit}, nil },
			Rules: target.Rules(target.Rule[*scheduler]{
				RuleInfo:  target.RuleInfo{Name: "node/capacity", Sentence: "A node never has more pods than fit on it."},
				AfterStep: checkCapacity,
			}),
		},
	}
}

// A whole system is not compared with a model. It defines its own steps, and the rules that must hold after each step.
func ExampleCheck_wholeSystem() {
	// t is the *testing.T of your test. With a limit of 3, Check would fail it with a trace of three steps.
	props.Check(t, schedulerTarget(nodeCapacity))
}
