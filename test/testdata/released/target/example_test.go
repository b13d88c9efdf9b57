package target_test

import (
	"slices"
	"testing"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
)

// stack is a queue and its adapter in one: it hands out the newest pod first, and retries at once.
type stack struct{ pods []*v1.Pod }

func (s *stack) Add(pod *v1.Pod) error {
	s.pods = append(s.pods, pod)
	return nil
}

func (s *stack) Delete(pod *v1.Pod) error {
	s.pods = slices.DeleteFunc(s.pods, func(other *v1.Pod) bool { return other.UID == pod.UID })
	return nil
}

func (s *stack) Pop() (*target.Attempt, error) {
	if len(s.pods) == 0 {
		return nil, nil
	}
	last := len(s.pods) - 1
	pod := s.pods[last]
	s.pods = s.pods[:last]
	return &target.Attempt{Pod: pod, Fail: func(f target.Failure) error { return s.Add(f.Pod) }}, nil
}

func (*stack) Close() {}

// The four methods of a Queue are enough to check the invariants.
func Example() {
	newStack := func(target.Config) (target.Queue, error) { return &stack{}, nil }
	props.Check(t, target.Target{New: newStack}, props.Invariants())
}

// t stands for the argument of your test. The example needs one, so TestExample runs it.
var t *testing.T

func TestExample(test *testing.T) {
	t = test
	Example()
}
