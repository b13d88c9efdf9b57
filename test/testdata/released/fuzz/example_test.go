package fuzz_test

import (
	"fmt"
	"testing"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/trace"
)

// f stands for the argument of your fuzz test. The example needs one, so FuzzExample runs it.
var f *testing.F

func FuzzExample(test *testing.F) {
	f = test
	ExampleRun()
}

func ExampleRun() {
	seed, err := trace.Parse("seed", []byte("add a\npop\nfail a fit\nevent node"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(fuzz.Encode(seed))
	fuzz.Run(f, impl.Target(), props.NoCorpus())
}

func ExampleDecode() {
	for _, step := range fuzz.Decode([]byte{0, 0, 0, 0 /* the header */, 0, 0, 0, 2, 1, 0, 0, 0, 2, 0, 1, 0}).Steps {
		fmt.Println(step)
	}
	// Output:
	// add a priority=2
	// pop
	// fail a fit
}
