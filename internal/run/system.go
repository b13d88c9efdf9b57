package run

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// onSystem runs the trace on a whole system. It checks the AfterStep rules after each step, and the AtEnd rules after the last.
func (r *traceRun) onSystem(t *testing.T) (check.Result, error) {
	e := newSystemExecutor(r.setup())
	found := false
	note := func(outcome observation.SystemOutcome) {
		violations := r.checker.System(outcome)
		found = found || !r.opts.Compare && slices.ContainsFunc(violations, func(v check.Violation) bool { return v.ID == r.opts.StopAt })
		r.record.add(violations, e.log.take())
	}
	over := func() bool { return found || r.checker.Diverged() || e.threads.broken() }
	ending, err := inBubble(t, e.threads, r.opts.HangTimeout, e, func() {
		for i, step := range r.trace.Steps {
			r.begun.Add(1)
			r.record.begin(r.trace.Steps[i : i+1])
			outcome := e.take(step)
			if outcome.Reply.Idle {
				r.record.idle(0)
			}
			note(outcome)
			if step.Op == trace.Expect && !over() {
				r.record.add(r.checker.Expectations(step, observation.Outcome{After: observation.OfPods(outcome.Pods)}), nil)
			}
			if i == len(r.trace.Steps)-1 && !over() {
				note(e.checkAtEnd(outcome.Pods))
			}
			if r.opts.Detail {
				r.record.addFrame(r.checker.SystemSnapshot())
			}
			if over() {
				return
			}
		}
	})
	return r.conclude(ending, err)
}

// firstFailingPrefix finds the step that caused a violation which a rule reported at the end of a trace. It returns the result of a
// prefix that has the violation, and that does not have it without its last step. That step tells apart two bugs with one id.
func (runner *Runner) firstFailingPrefix(t *testing.T, whole *traceRun, result check.Result, id string) (check.Result, error) {
	ofWhole, passing, failing := result, 0, len(whole.trace.Steps)
	// A trace that is being shrunk usually needs its last step, so try without only that step first.
	for length := failing - 1; length > passing; length = (passing + failing) / 2 {
		prefix := whole.trace
		prefix.Steps = prefix.Steps[:length]
		r := runner.newRun(prefix, whole.opts)
		shorter, err := r.onSystem(t)
		r.annotate(&shorter)
		switch {
		case err != nil || shorter.Abandoned:
			return shorter, err
		case shorter.Find(id) != nil:
			result, failing = shorter, length
		default:
			passing = length
		}
	}
	result.Tally = ofWhole.Tally
	for _, v := range ofWhole.Violations {
		if result.Find(v.ID) == nil {
			result.Violations = append(result.Violations, v) // It is a wrong reading that came after the prefix.
		}
	}
	return result, nil
}

// systemExecutor takes steps on a whole system. It also calls the system's rules, since they run the system's code.
type systemExecutor struct {
	spec    *target.SystemSpec
	config  target.Config
	custom  capability.CustomSteps
	threads *threads
	log     targetLog
	system  target.System
}

func newSystemExecutor(setup Setup) *systemExecutor {
	e := &systemExecutor{spec: setup.Target.System, custom: setup.Custom, threads: &threads{}}
	e.config = target.Config{Settings: setup.Trace.Settings, Features: setup.Trace.Features, Scheduler: setup.Scheduler, Yield: e.threads.noteProgress, Log: e.log.add}
	return e
}

func (e *systemExecutor) open() error {
	system, err := e.spec.New(e.config)
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", ErrNoQueue, err)
	case system == nil:
		return errors.New("the target's New returned a nil system and no error; return your adapter")
	}
	e.system = system
	return nil
}

func (*systemExecutor) begin() {}

func (e *systemExecutor) close() {
	if e.system != nil {
		e.system.Close()
	}
}

func (*systemExecutor) inspect(*observation.Ending) {}

// take runs a step, lets the system settle, and calls the AfterStep function of each rule.
func (e *systemExecutor) take(step trace.Step) observation.SystemOutcome {
	e.threads.enterTarget()
	defer e.threads.enterSuite()
	outcome := observation.SystemOutcome{Reply: &observation.Reply{Op: step.Op}}
	if step.Op == trace.Do {
		words := e.custom.Fill(step.Words)
		e.threads.guard(func() {
			applied, err := e.system.Do(words[0], words[1:])
			outcome.Reply.Err, outcome.Reply.Idle = err, err == nil && !applied
		})
	}
	if outcome.Reply.Err != nil || e.threads.broken() {
		return outcome
	}
	e.threads.sleep(step.Duration + model.Tick)
	synctest.Wait()
	e.threads.guard(func() { outcome.Pods = e.system.Settle() })
	outcome.Results = e.check(func(rule target.Rule[target.System]) func(target.System) target.Result { return rule.AfterStep })
	return outcome
}

func (e *systemExecutor) checkAtEnd(pods []target.PodState) observation.SystemOutcome {
	e.threads.enterTarget()
	defer e.threads.enterSuite()
	results := e.check(func(rule target.Rule[target.System]) func(target.System) target.Result { return rule.AtEnd })
	return observation.SystemOutcome{Pods: pods, Results: results}
}

// check calls the function that functionOf selects, AfterStep or AtEnd, for each rule in order. It stops at the first violation.
func (e *systemExecutor) check(functionOf func(target.Rule[target.System]) func(target.System) target.Result) (results []observation.RuleResult) {
	for _, rule := range e.spec.Rules {
		function := functionOf(rule)
		if function == nil || e.threads.broken() {
			continue
		}
		e.threads.noteProgress()
		result := observation.RuleResult{Rule: rule.Name}
		e.threads.guard(func() { result.Result = function(e.system) })
		if results = append(results, result); result.Violation != nil {
			break
		}
	}
	return results
}
