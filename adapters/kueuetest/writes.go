package kueuetest

import (
	"bytes"
	"context"
	"fmt"
	"time"

	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// The classes of Kueue's writes to a workload's status that "do fault" can name. The step of a kind names the other writes to that kind.
const admissionWrite, evictionWrite, pendingWrite = "admission", "eviction", "pending"

// writeTime is how long a request takes to reach the API server. Event handlers are far quicker.
// timeoutTime is how long Kueue waits for an answer that is lost, so the watch event comes first.
const writeTime, timeoutTime = time.Millisecond, 100 * time.Millisecond

// interceptor returns the function that handles each write of an instance. It applies any fault, and records the result.
func (c *cluster) interceptor(server *apiserver.Server, in *instance) apiserver.Interceptor {
	return func(ctx context.Context, r apiserver.Request, apply func() error) error {
		if ctx.Value(byJobController{}) != nil {
			return apply()
		}
		if sleep(ctx.Done(), writeTime); c.journal.gaveUp() {
			sleep(ctx.Done(), quietPeriod) // A loop has been found, and more turns of it would only take time.
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		class := c.classOf(server, r)
		fault, err := in.faults.Apply(ctx, class, r, func() error {
			before := server.Find(r.Resource, r.Namespace, r.Name)
			err := apply()
			if after := server.Find(r.Resource, r.Namespace, r.Name); err == nil && after != before {
				c.journal.noteWrite(server, before, after)
			}
			return err
		})
		if fault == apiserver.Lost {
			sleep(ctx.Done(), timeoutTime)
		}
		if fault != "" {
			c.journal.note(fmt.Sprintf("a write of the class %s was %s", class, fault))
		}
		return err
	}
}

func (c *cluster) classOf(server *apiserver.Server, r apiserver.Request) string {
	w, isWorkload := server.Find(r.Resource, r.Namespace, r.Name).(*kueue.Workload)
	switch {
	case !isWorkload || r.Subresource == "":
		return c.stepOf(r.Resource)
	case !bytes.Contains(r.Body, []byte(`"admission":{`)):
		return pendingWrite
	case w.Status.Admission == nil:
		return admissionWrite
	default:
		return evictionWrite
	}
}
