package plugintest

import (
	"slices"
	"sync"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// journal records what the scheduler has done, for the rules to examine later. Its methods run on the scheduler's goroutines.
type journal struct {
	mu    sync.Mutex
	notes []string
	// decisions holds the latest decision for each pod. bindings lists the decisions that were carried out, oldest first.
	decisions map[types.UID]*decision
	bindings  []*decision
	// checkedBindings counts the bindings whose arithmetic the capacity rule has checked.
	checkedBindings int
	failures        []loggedFailure
	// candidates holds the pods that an attempt has seen on a node when it found no node, and so could choose as victims.
	candidates []*v1.Pod
	deletions  []deletion
	// faulted holds the classes of the writes that have been refused or lost.
	faulted sets.Set[string]
	// retired lists the servers that restart steps have left to the schedulers that they stopped.
	retired []*apiserver.Server
}

// decision is the choice of a node for a pod, with the state in which the choice was made.
type decision struct {
	pod  *v1.Pod
	node string
	// objects is a copy of the API server. reserved lists the pods that held a node, but were not bound yet.
	objects  *apiserver.Server
	reserved []*v1.Pod
	// seen lists the pods that the scheduler's snapshot had on a node. lagged says that the scheduler had not seen every write.
	seen   []*v1.Pod
	lagged bool
}

type loggedFailure struct {
	failure
	// version is the resource version of the API server at the time.
	version int
}

// deletion is a pod that the scheduler or a plugin has deleted.
type deletion struct {
	pod *v1.Pod
	// byKubernetes says that Kubernetes' preemption code sent the request.
	byKubernetes bool
}

func (j *journal) locked(do func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	do()
}

// note counts a situation in the report.
func (j *journal) note(text string) { j.locked(func() { j.notes = append(j.notes, text) }) }

func (j *journal) takeNotes() (notes []string) {
	j.locked(func() { notes, j.notes = j.notes, nil })
	return notes
}

// noteResult records the result of an attempt's Filter phase. node is "" if no node fits.
func (j *journal) noteResult(in *instance, pod *v1.Pod, node string) {
	infos, _ := in.profile.SnapshotSharedLister().NodeInfos().List() // It never fails.
	seen := podsOn(infos)
	if node == "" {
		j.locked(func() { j.candidates = append(j.candidates, seen...) })
		return
	}
	d := &decision{pod: pod, node: node, objects: in.server.Copy(), seen: seen, lagged: in.lagging()}
	stored := podsOf(d.objects)
	for _, reserved := range in.reserved.all() {
		if i := slices.IndexFunc(stored, withUID(reserved.UID)); i >= 0 && stored[i].Spec.NodeName == "" && reserved.UID != pod.UID {
			d.reserved = append(d.reserved, reserved)
		}
	}
	j.locked(func() {
		if j.decisions == nil {
			j.decisions = map[types.UID]*decision{}
		}
		j.decisions[pod.UID] = d
	})
}

func podsOn(nodes []fwk.NodeInfo) (all []*v1.Pod) {
	for _, node := range nodes {
		for _, info := range node.GetPods() {
			all = append(all, info.GetPod())
		}
	}
	return all
}

func (j *journal) noteFailure(f failure, version int) {
	j.locked(func() { j.failures = append(j.failures, loggedFailure{f, version}) })
}

// noteBinding records that a pod has been bound.
func (j *journal) noteBinding(pod *v1.Pod) {
	j.locked(func() {
		if d := j.decisions[pod.UID]; d != nil && d.node == pod.Spec.NodeName {
			j.bindings = append(j.bindings, d)
		}
	})
}

func (j *journal) hasFaulted(class string) (faulted bool) {
	j.locked(func() { faulted = j.faulted.Has(class) })
	return faulted
}

// interrupted reports whether a write has failed, or the scheduler has been restarted.
func (j *journal) interrupted() (interrupted bool) {
	j.locked(func() { interrupted = len(j.faulted)+len(j.retired) > 0 })
	return interrupted
}

func (j *journal) isRetired(server *apiserver.Server) (retired bool) {
	j.locked(func() { retired = slices.Contains(j.retired, server) })
	return retired
}

// others returns the pods that held a node when the decision was made: the bound pods, and then the reserved pods.
// Like the scheduler, it leaves out the pods of a node that does not exist.
func (d *decision) others() []*v1.Pod {
	return slices.DeleteFunc(append(podsOf(d.objects), d.reserved...), func(pod *v1.Pod) bool {
		return pod.UID == d.pod.UID || apiserver.Finished(pod) || d.objects.Find(nodes.Resource, "", pod.Spec.NodeName) == nil
	})
}
