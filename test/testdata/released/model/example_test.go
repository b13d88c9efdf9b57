package model_test

import (
	"fmt"
	"log"
	"time"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Play answers "what would a conforming queue do?".
func Example() {
	t, err := trace.Parse("example", []byte(`
		add a
		pop
		fail a fit
		event node
		advance 2s
	`))
	if err != nil {
		log.Fatal(err)
	}
	m := model.New(t.Settings, t.Features, model.Traits{})
	for _, step := range t.Steps {
		m.Play(step)
		fmt.Printf("%-11s %s\n", step, m.Pod("a").Place)
	}
	// Output:
	// add a       active
	// pop         in-flight
	// fail a fit  unschedulable
	// event node  backoff
	// advance 2s  active
}

// Where the contract allows several outcomes, the model goes on from the one that it is shown.
func ExampleModel_See() {
	m := model.New(trace.DefaultSettings(), nil, model.Traits{})
	m.Play(trace.Step{Op: trace.Add, Pod: "a"})
	m.Play(trace.Step{Op: trace.Pop})
	m.Play(trace.Step{Op: trace.Fail, Pod: "a"})

	m.Advance(1500 * time.Millisecond)
	fmt.Println(m.Pod("a").Places)
	fmt.Println(m.See("a", trace.Active, 0))
	fmt.Println(m.See("a", trace.Backoff, 0))
	// Output:
	// active or backoff
	// true
	// false
}

func ExampleModel_Popped() {
	m := model.New(trace.DefaultSettings(), nil, model.Traits{})
	m.Play(trace.Step{Op: trace.Add, Pod: "batch"})
	m.Play(trace.Step{Op: trace.Add, Pod: "web", Priority: 100})

	m.Apply(trace.Step{Op: trace.Pop})
	objection := m.Popped([]model.Version{{Name: "batch", Generation: 1}})
	fmt.Printf("want %s, got %s\n", objection.Want, objection.Got)
	// Output: want web, got batch
}

func ExampleModel_Gauges() {
	m := model.New(trace.DefaultSettings(), nil, model.Traits{})
	m.Apply(trace.Step{Op: trace.Add, Pod: "a", Changes: trace.Gates | trace.Hold})

	// Either closed gate may take the blame.
	gauges := m.Gauges()
	fmt.Println("gated:", gauges.Pending(trace.Gated))
	fmt.Println("rejected by hold:", gauges.Plugin(trace.HoldPlugin))
	// Output:
	// gated: 1
	// rejected by hold: 0 to 1
}
