package corpus_test

import (
	"fmt"

	"github.com/queueconform/queueconform/corpus"
)

func ExampleAll() {
	for name, t := range corpus.All() {
		if name != "gated-pod-never-flushed.trace" {
			continue
		}
		for _, step := range t.Steps {
			fmt.Println(step)
		}
	}
	// Output:
	// gate a
	// add a
	// ungate a
	// expect a gated
	// advance 5m31s
	// expect a active
}
