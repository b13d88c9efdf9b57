package plugintest

import (
	"fmt"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// Objects gives an invariant the API objects of the cluster. It must not modify them.
type Objects struct{ cluster *cluster }

// Pods returns all pods, including the pods that are pending, terminating or finished.
func (o Objects) Pods() []*v1.Pod { return podsOf(o.cluster.server) }

// Nodes returns all nodes.
func (o Objects) Nodes() []*v1.Node {
	return apiserver.Stored[*v1.Node](o.cluster.server, nodes.Resource)
}

// OfKind returns the objects of a kind, such as "Quota" or "PersistentVolumeClaim". An object has its client-go type, or is an
// *unstructured.Unstructured if client-go has no type for it. OfKind panics if the kind is neither built in nor in [Suite.Resources].
func (o Objects) OfKind(kind string) (all []metav1.Object) {
	known := false
	for api, entry := range o.cluster.catalog {
		if entry.Kind == kind {
			known = true
			for _, stored := range o.cluster.server.All(api) {
				all = append(all, stored)
			}
		}
	}
	if !known {
		panic(fmt.Sprintf("an invariant reads the kind %q, which the suite does not know; add it to Suite.Resources", kind))
	}
	return all
}

// invariantRule runs the user's own checks. The symptom in a finding's id is the invariant's name.
var invariantRule = target.Rule[*cluster]{
	RuleInfo:  objects.InvariantRule,
	AfterStep: afterStep((*cluster).checkInvariants),
	AtEnd:     atEnd((*cluster).checkInvariants),
}

func (c *cluster) checkInvariants() (checks int, _ *target.Violation) {
	if !c.atRest {
		return 0, nil
	}
	checks, v := objects.CheckInvariants(c.suite.Invariants, Objects{c})
	if v != nil {
		v.Plugin = c.suite.firstUnderTest()
	}
	return checks, v
}
