package plugintest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// The classes of writes that "do fault" can name, besides the step of any kind, which stands for the other writes to that kind.
const (
	bindingWrite = "binding"
	// statusWrite is a write to a pod's status. disruptionWrite is the status write that marks a victim, and evictionWrite deletes it.
	statusWrite, disruptionWrite, evictionWrite = "status", "disruption", "eviction"
	// allocationWrite is a write to a ResourceClaim's status.
	allocationWrite = "allocation"
	// otherWrite is a write to a kind that has no step, such as a plugin's own Lease.
	otherWrite = "other"
)

func (c *cluster) classOf(r apiserver.Request) string {
	isPod := r.Resource == pods.Resource
	switch {
	case isPod && r.Subresource == "binding":
		return bindingWrite
	case isPod && r.Subresource == "status" && bytes.Contains(r.Body, []byte(v1.PodReasonPreemptionByScheduler)):
		return disruptionWrite
	case isPod && r.Subresource == "status":
		return statusWrite
	case isPod && (r.Method == http.MethodDelete || r.Subresource == "eviction"):
		return evictionWrite
	case r.Resource == deviceClaims.Resource && r.Subresource == "status":
		return allocationWrite
	default:
		return cmp.Or(c.stepOf[r.Resource], otherWrite)
	}
}

// intercept handles each write of the scheduler and its plugins. It applies any fault, and records bindings and deleted pods.
func (c *cluster) intercept(ctx context.Context, server *apiserver.Server, faults *apiserver.Faults, r apiserver.Request, apply func() error) error {
	class := c.classOf(r)
	if faults.Armed(class) == apiserver.Held && c.holdsLock() {
		c.journal.note("a write was not held, because a plugin had taken a lock")
		faults = &apiserver.Faults{}
	}
	happened, err := faults.Apply(ctx, class, r, func() error {
		before, _ := server.Find(pods.Resource, r.Namespace, r.Name).(*v1.Pod)
		err := apply()
		switch {
		case err != nil || ctx.Err() != nil || c.journal.isRetired(server):
		case class == bindingWrite:
			bound := server.Find(pods.Resource, r.Namespace, r.Name).(*v1.Pod)
			c.journal.noteBinding(bound)
			c.noteAccepted(&c.journal, bound)
		case class == evictionWrite:
			deleted := deletion{before, callers().include("k8s.io/kubernetes/pkg/scheduler/framework/preemption.")}
			c.journal.locked(func() { c.journal.deletions = append(c.journal.deletions, deleted) })
		}
		return err
	})
	if happened != "" {
		c.journal.note(fmt.Sprintf("a write of the class %s was %s", class, happened))
	}
	if happened == apiserver.Refused || happened == apiserver.Lost {
		c.journal.locked(func() { c.journal.faulted = c.journal.faulted.Union(sets.New(class)) })
	}
	return err
}
