package fuzz

import (
	"testing"

	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/target"
)

// Random bytes make useful traces for a queue. A whole system needs objects that fit together, so its seeds come from the generator.
const queueSeeds = 8

func addQueueSeeds(f *testing.F, opts session.Options, seed uint64) {
	if !opts.NoCorpus {
		for _, t := range corpus.All() {
			f.Add(Encode(t))
		}
	}
	for i := range queueSeeds {
		f.Add(generate.WithLayoutPrefix(generate.RandomInput(generate.Seeded(seed, i))))
	}
}

func addSystemSeeds(f *testing.F, tgt target.Target, opts session.Options, seed uint64) {
	info, err := capability.OfSystem(tgt)
	if err != nil {
		f.Add([]byte{}) // The first input starts the target, which gives the better error message.
		return
	}
	if !opts.NoCorpus {
		for _, stored := range info.System.Corpus {
			f.Add(generate.EncodeSystem(stored.Trace, info.Custom))
		}
	}
	for _, t := range generate.SystemSeeds(info, opts.Scope, seed) {
		f.Add(generate.EncodeSystem(t, info.Custom))
	}
}
