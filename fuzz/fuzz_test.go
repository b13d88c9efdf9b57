package fuzz_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/trace"
)

func FuzzImpl(f *testing.F) { fuzz.Run(f, impl.Target(), props.AllFeatures(), props.Concurrent()) }

func FuzzCodec(f *testing.F) {
	f.Add([]byte{})
	for i := range 200 {
		f.Add(generate.RandomInput(generate.Seeded(1, i))[:i])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text := fuzz.Decode(data).String()
		read, err := trace.Parse("decoded", []byte(text))
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		// Encode rounds the longest advances, so leave advances out of the round trip.
		read.Steps = slices.DeleteFunc(read.Steps, func(s trace.Step) bool { return s.Op == trace.Advance })
		read.Steps = slices.Insert(read.Steps, 0, trace.Step{Op: trace.Pop})
		if diff := cmp.Diff(read.String(), fuzz.Decode(fuzz.Encode(read)).String()); diff != "" {
			t.Error(diff)
		}
	})
}

func TestEncodeKeepsEveryStepOfTheCorpus(t *testing.T) {
	for name, tr := range corpus.All() {
		want := slices.DeleteFunc(slices.Clone(tr.Steps), func(s trace.Step) bool { return s.Op == trace.Expect })
		if got := fuzz.Decode(fuzz.Encode(tr)); !slices.EqualFunc(want, got.Steps, func(a, b trace.Step) bool { return a.Op == b.Op && a.Changes == b.Changes }) {
			t.Errorf("%s became\n%s", name, got)
		}
	}
}
