package props

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Traces returns a rapid generator of traces that tgt can run, for your own property tests. It does not run the traces. It
// constructs the target once to find out its capabilities, and fails the test if the target or an option is invalid.
//
// The options [Set], [Feature], [AllFeatures], [Concurrent], [Invariants] and [Without] apply. The flag -rapid.steps controls the
// length of the traces. rapid shrinks a failing trace by dropping steps and simplifying the remaining steps.
func Traces(t *testing.T, tgt target.Target, options ...Option) *rapid.Generator[trace.Trace] {
	t.Helper()
	opts := worker.CollectOptions(t, options)
	worker.OneAtATime.Lock()
	defer worker.OneAtATime.Unlock()
	generator := generate.New(opts.Open(t, tgt).Info(), opts.Scope)
	return rapid.Custom(func(t *rapid.T) trace.Trace {
		script := generator.Script(headerChoices{t})
		proposals := rapid.SliceOf(proposalOf(script.Ops()))
		t.Repeat(map[string]func(*rapid.T){"steps": func(t *rapid.T) {
			for _, p := range proposals.Draw(t, "proposals") {
				script.Propose(p.op, p.pod, &p.choices)
			}
		}})
		return script.Trace()
	})
}

// headerChoices draws the settings and feature gates of a trace from rapid. Every header takes the same number of draws.
type headerChoices struct{ t *rapid.T }

func (h headerChoices) IntN(n int) int { return rapid.IntRange(0, n-1).Draw(h.t, "choice") }

// proposal is a candidate step, which is dropped if it does not apply. Every proposal takes the same number of draws, so that rapid
// can shrink one proposal without changing the meaning of the later proposals.
type proposal struct {
	op      trace.Op
	pod     string
	choices digits
}

func proposalOf(weighted []trace.Op) *rapid.Generator[proposal] {
	// rapid favours small integers. That is fine for choosing a pod, but would skew the ops' weights, so coin tosses pick the op.
	const tosses, pods = 9, 4
	coins := rapid.SliceOfN(rapid.Bool(), tosses, tosses)
	return rapid.Custom(func(t *rapid.T) proposal {
		number := 0
		for _, heads := range coins.Draw(t, "op") {
			number *= 2
			if heads {
				number++
			}
		}
		return proposal{
			op:      weighted[number*len(weighted)>>tosses],
			pod:     rapid.SampledFrom(ops.PodNames[:pods]).Draw(t, "pod"),
			choices: digits(rapid.Uint64().Draw(t, "choices")),
		}
	})
}

// digits derives many choices from one number, by using it as a series of digits. Zero gives the simplest option for every choice.
type digits uint64

func (d *digits) IntN(n int) int {
	digit := *d % digits(n)
	*d /= digits(n)
	return int(digit)
}
