package trace_test

import (
	"fmt"
	"log"
	"time"

	"github.com/queueconform/queueconform/trace"
)

func ExampleParse() {
	t, err := trace.Parse("wake.trace", []byte(`
		set max-backoff=4s
		add a
		pop
		fail a fit affinity  # Both plugins reject the pod.
		expect a unschedulable
	`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Len(), "steps, and backoff up to", t.Settings.MaxBackoff)
	fmt.Println(t.Steps[2].Plugins.Names())
	// Output:
	// 3 steps, and backoff up to 4s
	// [fit affinity]
}

// A trace that is built in Go prints as the text that [trace.Parse] reads.
func ExampleTrace_String() {
	fmt.Print(trace.Trace{
		Settings: trace.DefaultSettings(),
		Steps: []trace.Step{
			{Op: trace.Add, Pod: "a", Priority: 10},
			{Op: trace.Advance, Duration: 90 * time.Second},
			{Op: trace.Delete, Pod: "a"},
			{Op: trace.Pop, Concurrent: true},
		},
	})
	// Output:
	// trace 1
	// set initial-backoff=1s max-backoff=10s max-unschedulable=5m
	//
	// add a priority=10
	// advance 1m30s
	// delete a
	// and pop
}
