package check

import (
	"cmp"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/trace"
)

// The rules that any program keeps.
var (
	// Only a supervisor can see the symptom in-background, since the process does not survive it.
	Panic = &Rule{
		Name:       "crash/panic",
		Sentence:   "The target does not panic or end its process.",
		Invariant:  true,
		AnyTarget:  true,
		Symptoms:   []string{"in-call", "in-background"},
		OmitsDrain: true,
		End:        func(p *Pass, end *observation.Ending) { p.Checked(1); p.objectToCrash("in-call", end.Panic) },
	}

	Hang = &Rule{
		Name:       "crash/hang",
		Sentence:   "Every call but a pop returns, and the target then comes to rest.",
		Invariant:  true,
		AnyTarget:  true,
		Symptoms:   []string{"stuck"},
		OmitsDrain: true,
		End:        func(p *Pass, end *observation.Ending) { p.Checked(1); p.objectToCrash("stuck", end.Hang) },
	}

	Leak = &Rule{
		Name:       "crash/leak",
		Sentence:   "No goroutine of the target outlives Close.",
		Harmless:   true,
		Invariant:  true,
		AnyTarget:  true,
		Symptoms:   []string{"goroutine"},
		OmitsDrain: true,
		End: func(p *Pass, end *observation.Ending) {
			p.Checked(1)
			for _, leak := range end.Leaks {
				p.objectToCrash("goroutine", leak)
			}
		},
	}

	Error = &Rule{
		Name:      "crash/error",
		Sentence:  "No call that a scheduler may make returns an error.",
		Invariant: true,
		AnyTarget: true,
		Symptoms:  []string{"pop", "fail", "end-group", "other"},
		Call: func(p *Pass, reply observation.Reply) {
			if reply.Err == nil {
				return
			}
			symptom := "other"
			if reply.Op == trace.Pop || reply.Op == trace.Fail || reply.Op == trace.EndGroup {
				symptom = reply.Op.String()
			}
			p.Report(symptom, reply.Op.String(), "no error", reply.Err.Error())
		},
		End: func(p *Pass, _ *observation.Ending) { p.Checked(1) },
	}
)

// objectToCrash objects if there was one.
func (p *Pass) objectToCrash(symptom string, crash *observation.Crash) {
	if crash != nil {
		p.adopt(symptom, Violation{
			About: "the target", Want: "a clean run", Got: crash.What,
			Where: cmp.Or(crash.Where, Nowhere), Line: crash.Line, Details: crash.Stacks,
		})
	}
}
