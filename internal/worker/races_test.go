package worker

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/trace"
)

func TestARaceIsNamedAfterItsTwoFunctions(t *testing.T) {
	const read = "Read at 0x00c0 by goroutine 9:\n  runtime.mapIterStart()\n      /go/map.go:1 +0x0\n" +
		"  example.com/sched/queue.(*Queue).List.func1()\n      /src/queue.go:10 +0x1\n"
	const write = "Previous write at 0x00c0 by goroutine 8:\n  container/list.(*List).PushBack()\n      /go/list.go:1 +0x0\n" +
		"  example.com/sched/heap.(*Heap[go.shape.*example.com/x.T]).Add()\n      /src/heap.go:20 +0x2\n"
	report := func(first, second string) string {
		return "==================\nWARNING: DATA RACE\n" + first + "\n" + second + "\nGoroutine 9 (running) created at:\n==================\n"
	}
	races := racesIn("noise\n"+report(read, write)+report(write, read), trace.Trace{})
	if len(races) != 1 || races[0].ID != "race/data:Heap.Add+Queue.List" {
		t.Fatalf("got %+v", races)
	}
	if details := races[0].Details; !strings.Contains(details, "queue.go:10") || !strings.Contains(details, "heap.go:20") {
		t.Errorf("a stack is missing:\n%s", details)
	}
}

func TestTheNameOfARaceDoesNotDependOnTheModulePath(t *testing.T) {
	for _, pkg := range []string{"example.com/sched/queue", "sched/queue", "sched", "example%2ecom", "timely/v2"} {
		stack := "Read at 0x00c0 by goroutine 9:\n  internal/runtime/maps.(*Iter).Next()\n      /go/table.go:1 +0x0\n" +
			"  " + pkg + ".(*Queue).List()\n      /src/queue.go:10 +0x1\n" +
			"  " + suite + "/internal/run.(*Executor).peek()\n      /src/execute.go:10 +0x1\n"
		if got := racingFunction(stack); got != "Queue.List" {
			t.Errorf("in %s, got %s", pkg, got)
		}
	}
}
