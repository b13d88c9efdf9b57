package ops

import (
	"sync/atomic"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// answers has three elements for each type of plugin function: its positive answer, its negative answer and its error.
var answers = [...]target.Answer{
	target.GateOpen, target.GateClosed, target.GateFailed,
	target.HintQueue, target.HintSkip, target.HintFailed,
	target.PreHintAll, target.PreHintSome, "",
}

// The index in answers at which each type of plugin function starts.
const gateAnswers, hintAnswers, preHintAnswers = 0, 3, 6

// Answers counts the answers that the fake plugins have given to one queue.
type Answers struct {
	counts  [contract.NumPlugins][len(answers)]atomic.Int32
	stopped atomic.Bool
}

func (a *Answers) add(plugin trace.Plugin, yes bool, err error, first int) {
	switch {
	case a.stopped.Load():
	case err != nil:
		a.counts[plugin][first+2].Add(1)
	case yes:
		a.counts[plugin][first].Add(1)
	default:
		a.counts[plugin][first+1].Add(1)
	}
}

// Stop stops the counting. Call it before a batch: the atomic counters would synchronize the calls, and so hide data races.
func (a *Answers) Stop() { a.stopped.Store(true) }

// Given returns the counts. It returns nil after Stop, or if there were more calls than a queue is required to record.
func (a *Answers) Given() map[target.Call]int {
	given, total := map[target.Call]int{}, 0
	for plugin := range contract.NumPlugins {
		for i, answer := range answers {
			if n := int(a.counts[plugin][i].Load()); n > 0 && answer != "" {
				given[target.Call{Plugin: plugin.String(), Answer: answer}] = n
				total += n
			}
		}
	}
	if a.stopped.Load() || total > target.MostCalls {
		return nil
	}
	return given
}
