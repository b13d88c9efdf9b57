package worker

import (
	"math/rand/v2"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/search/codec"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/trace"
)

// block is a generator part of the way through one block.
type block struct {
	seed         uint64
	number, next int
	source       *rand.Rand
	generator    *generate.Generator
}

// traceAt returns one trace of a block. Each depends on those before it, so a new worker writes them again.
func (b *block) traceAt(p profile.Profile, slice Slice, index int) (t trace.Trace) {
	if b.generator == nil || b.seed != slice.Seed || b.number != slice.Block || b.next > index {
		*b = block{
			seed: slice.Seed, number: slice.Block,
			source:    generate.Seeded(slice.Seed, slice.Block),
			generator: generate.New(p, slice.Scope),
		}
		b.generator.Avoid(slice.Avoid)
		if slice.Source == Unguided {
			b.generator.Unguide()
		}
	}
	for ; b.next <= index; b.next++ {
		if slice.Source == Uniform {
			t = codec.Fit(codec.Decode(codec.Mark(codec.Random(b.source)), p.Own), p, slice.Scope)
		} else {
			t = b.generator.Trace(b.source)
		}
	}
	return t
}
