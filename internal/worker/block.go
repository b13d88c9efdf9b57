package worker

import (
	"math/rand/v2"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/trace"
)

// block is a generator part of the way through one block.
type block struct {
	seed         uint64
	number, next int
	source       *rand.Rand
	generator    *generate.Generator
}

// traceAt returns one trace of a block. The traces of a block share one random source, so a new worker writes them again.
func (b *block) traceAt(p capability.Info, slice Slice, index int) (t trace.Trace) {
	if b.generator == nil || b.seed != slice.Seed || b.number != slice.Block || b.next > index {
		*b = block{
			seed: slice.Seed, number: slice.Block,
			source:    generate.Seeded(slice.Seed, slice.Block),
			generator: generate.New(p, slice.Scope),
		}
	}
	for ; b.next <= index; b.next++ {
		if slice.Source == Uniform {
			t = generate.Fit(generate.Decode(generate.WithLayoutMark(generate.RandomInput(b.source)), p.Custom), p, slice.Scope)
		} else {
			t = b.generator.Trace(b.source)
		}
	}
	return t
}
