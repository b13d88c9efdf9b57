package controllerruntime_test

import (
	"testing"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/queueconform/queueconform/adapters/controllerruntime"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

func wantPass(t *testing.T, runner *run.Runner, steps string) {
	t.Helper()
	tr, err := trace.Parse(t.Name(), []byte(steps))
	if err != nil {
		t.Fatal(err)
	}
	if result, err := runner.Run(t, tr, run.Options{}); err != nil || result.Skipped != "" || len(result.Violations) > 0 {
		t.Errorf("want a pass, got the error %v, the skip reason %q and the violations %v", err, result.Skipped, result.Violations)
	}
}

func TestControllerRuntimesOwnQueueIsListed(t *testing.T) {
	runner := test.Open(t, controllerruntime.Target(newQueue))
	if !runner.Info.Capabilities.Has(capability.Listing | capability.InFlightListing) {
		t.Error("the adapter has no listing")
	}
	wantPass(t, runner, `add a priority=1
		add b priority=2
		pop
		expect a active b in-flight
		fail b error
		pop
		fail a fit
		expect a unschedulable b backoff
		advance 1s
		expect b active`)
}

type wrapped struct {
	priorityqueue.PriorityQueue[string]
}

func TestAQueueOfAnotherTypeIsCheckedWithoutAListing(t *testing.T) {
	runner := test.Open(t, controllerruntime.Target(func(name string, limiter workqueue.TypedRateLimiter[string]) priorityqueue.PriorityQueue[string] {
		return wrapped{newQueue(name, limiter)}
	}))
	if runner.Info.Capabilities.Has(capability.Listing) {
		t.Error("the adapter lists a queue whose fields it does not know")
	}
	wantPass(t, runner, `add a
		expect pending.active=1
		pop
		fail a error
		expect pending.active=0`)
}
