package worker

import (
	"math/rand/v2"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/trace"
)

// block generates the traces of one block, in order. A block is a series of traces that depends only on the seed and its number.
type block struct {
	seed         uint64
	number, next int
	source       *rand.Rand
	generator    *generate.Generator
}

// traceAt returns the trace at an index in the slice's block. The traces of a block share one random source, so reaching an index
// means generating every trace before it.
func (b *block) traceAt(info capability.Info, slice TraceRange, index int) (t trace.Trace) {
	if b.generator == nil || b.seed != slice.Seed || b.number != slice.Block || b.next > index {
		*b = block{
			seed: slice.Seed, number: slice.Block,
			source:    generate.Seeded(slice.Seed, slice.Block),
			generator: generate.New(info, slice.Scope),
		}
	}
	for ; b.next <= index; b.next++ {
		if slice.Source == Uniform {
			t = generate.Fit(generate.Decode(generate.WithLayoutPrefix(generate.RandomInput(b.source)), info.Custom), info, slice.Scope)
		} else {
			t = b.generator.Trace(b.source)
		}
	}
	return t
}
