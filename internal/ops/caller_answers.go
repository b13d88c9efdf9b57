package ops

import (
	"sync/atomic"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// answers holds those of each kind of function in turn: its yes, its no, and its error.
var answers = [...]target.Answer{
	target.GateOpen, target.GateClosed, target.GateFailed,
	target.HintQueue, target.HintSkip, target.HintFailed,
	target.PreHintAll, target.PreHintSome, "",
}

// Where each kind starts.
const gateAnswers, hintAnswers, preHintAnswers = 0, 3, 6

// Answers counts those that the cast has given to one queue.
type Answers struct {
	counts  [contract.NumPlugins][len(answers)]atomic.Int32
	stopped atomic.Bool
}

func (a *Answers) add(plugin trace.Plugin, yes bool, err error, kind int) {
	switch {
	case a.stopped.Load():
	case err != nil:
		a.counts[plugin][kind+2].Add(1)
	case yes:
		a.counts[plugin][kind].Add(1)
	default:
		a.counts[plugin][kind+1].Add(1)
	}
}

// Stop must come before steps that run at once, whose calls a shared count would put in order.
func (a *Answers) Stop() { a.stopped.Store(true) }

// Given returns the counts, or nil if they have stopped or are too many for a queue to have recorded.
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
