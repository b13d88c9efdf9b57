package check

import (
	"cmp"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/trace"
)

// The rules about crashes and errors. They apply to every target.
var (
	// Panic is the rule against panics. Its symptom in-background kills the worker, so only the supervising process reports it.
	Panic = &Rule{
		Name:       "crash/panic",
		Sentence:   "The target does not panic or exit the process.",
		invariant:  true,
		anyTarget:  true,
		Symptoms:   []string{"in-call", "in-background"},
		OmitsDrain: true,
		checkEnd:   func(p *pass, end *observation.Ending) { p.countChecks(1); p.reportCrash("in-call", end.Panic) },
	}

	// Hang is the rule against deadlocks and endless loops.
	Hang = &Rule{
		Name:       "crash/hang",
		Sentence:   "Every call other than Pop returns, and the target's goroutines then become idle.",
		invariant:  true,
		anyTarget:  true,
		Symptoms:   []string{"stuck"},
		OmitsDrain: true,
		checkEnd:   func(p *pass, end *observation.Ending) { p.countChecks(1); p.reportCrash("stuck", end.Hang) },
	}

	leakRule = &Rule{
		Name:       "crash/leak",
		Sentence:   "No goroutine of the target is still running after Close.",
		nonFatal:   true,
		invariant:  true,
		anyTarget:  true,
		Symptoms:   []string{"goroutine"},
		OmitsDrain: true,
		checkEnd: func(p *pass, end *observation.Ending) {
			p.countChecks(1)
			for _, leak := range end.Leaks {
				p.reportCrash("goroutine", leak)
			}
		},
	}

	// Error is the rule against errors that the target's methods return.
	Error = &Rule{
		Name:      "crash/error",
		Sentence:  "The target returns no error from any call that a scheduler could legitimately make.",
		invariant: true,
		anyTarget: true,
		Symptoms:  []string{"pop", "fail", "end-group", "other"},
		checkCall: func(p *pass, reply observation.Reply) {
			if reply.Err == nil {
				return
			}
			symptom := "other"
			if reply.Op == trace.Pop || reply.Op == trace.Fail || reply.Op == trace.EndGroup {
				symptom = reply.Op.String()
			}
			p.report(symptom, reply.Op.String(), "no error", reply.Err.Error())
		},
		checkEnd: func(p *pass, _ *observation.Ending) { p.countChecks(1) },
	}
)

// reportCrash reports a violation if crash is not nil.
func (p *pass) reportCrash(symptom string, crash *observation.Crash) {
	if crash != nil {
		p.reportAs(symptom, Violation{
			About: "the target", Want: "a clean run", Got: crash.What,
			Where: cmp.Or(crash.Where, Nowhere), Line: crash.Line, Details: crash.Stacks,
		})
	}
}
