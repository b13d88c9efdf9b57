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

// Traces returns a rapid generator of traces that a target can run, for
// properties of your own. rapid shrinks them by dropping steps and making
// them plainer, and -rapid.steps sets their length. It constructs one queue to
// see what the target can do.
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

// headerChoices has rapid make each choice of a header, which always makes the same number of them.
type headerChoices struct{ t *rapid.T }

func (h headerChoices) IntN(n int) int { return rapid.IntRange(0, n-1).Draw(h.t, "choice") }

// proposal is a step that may not apply. All take the same number of draws, so
// that rapid can change one without shifting the meaning of those after it.
type proposal struct {
	op      trace.Op
	pod     string
	choices digits
}

func proposalOf(weighted []trace.Op) *rapid.Generator[proposal] {
	// rapid favours small numbers, which suits pods. Coins keep the kinds to their weights.
	const tosses, pods = 9, 4
	coins := rapid.SliceOfN(rapid.Bool(), tosses, tosses)
	return rapid.Custom(func(t *rapid.T) proposal {
		kind := 0
		for _, heads := range coins.Draw(t, "kind") {
			kind *= 2
			if heads {
				kind++
			}
		}
		return proposal{
			op:      weighted[kind*len(weighted)>>tosses],
			pod:     rapid.SampledFrom(ops.PodNames[:pods]).Draw(t, "pod"),
			choices: digits(rapid.Uint64().Draw(t, "choices")),
		}
	})
}

// digits makes many choices from one number. Zero makes the plainest of each.
type digits uint64

func (d *digits) IntN(n int) int {
	digit := *d % digits(n)
	*d /= digits(n)
	return int(digit)
}
