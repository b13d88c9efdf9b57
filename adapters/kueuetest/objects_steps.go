package kueuetest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// setup returns the setup in which every trace starts from the file's objects, and steps write only workloads.
func (f *objectsFile) setup(invariants map[string]func(Objects) error) (*setup, error) {
	feeders, err := f.feeders()
	if err != nil {
		return nil, err
	}
	if err := f.addPriorityClasses(); err != nil {
		return nil, err
	}
	// A real server needs a namespace before the objects in it.
	slices.SortStableFunc(f.objects, func(a, b apiserver.Object) int {
		return cmp.Compare(min(len(a.GetNamespace()), 1), min(len(b.GetNamespace()), 1))
	})
	s := &setup{api: f.api, initial: f.objects, fairSharing: f.fairSharing, invariants: invariants, notes: f.notes}
	tree := quotaTreeOf(f.server)
	kind, fields := f.workloadKind(tree, feeders)
	s.declare(admitted(f.api, kind))
	general := objects.Theme{Name: objects.Anything, Weight: 2, Steps: forms{finishWorkload, stopJob, finishOnePod, objects.Lag(lagEviction), objects.CatchUp}}
	s.steps = append(s.steps, objects.StepsOf(general)...)
	// Workloads meet only within a tree of cohorts, and most often if they share a few queues.
	byRoot := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(feeders)) {
		s.minimums = append(s.minimums, target.Minimum{
			Note: admittedTo(name), Once: true,
			Advice: "Run more traces. If that does not help, check that the queue or its cohort has quota, and that some of the Nodes match its flavors",
		})
		root := tree.queues[name].root()
		byRoot[root.kind+root.name] = append(byRoot[root.kind+root.name], name)
	}
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		all := byRoot[root]
		for i := range all {
			few := []string{all[i], all[(i+1)%len(all)], all[(2*i+2)%len(all)]}
			words := workloadWords{
				fields.queue.Is(few...), fields.size, fields.only.Any().Rarely(), workloadPods.Is("2", "3").Rarely(), workloadMin.Is("1").OrNothing(), fields.priority,
			}
			s.steps = append(s.steps, objects.StepsOf(contention("queue-"+all[i], nil, words))...)
		}
	}
	return s, nil
}

type ownFields struct {
	queue, size, only, priority objects.Field[*kueue.Workload]
}

// quarters gives each size of a pod in quarters of its ClusterQueue's nominal quota.
var quarters = map[string]int64{"quarter": 1, "half": 2, "most": 3, "all": 4, "more": 6}

// workloadKind returns the kind of the workloads, whose sizes follow from the quotas. They tolerate every taint.
func (f *objectsFile) workloadKind(tree quotaTree, feeders map[string]*kueue.LocalQueue) (objects.Kind[*kueue.Workload], ownFields) {
	queueNames, covered := slices.Sorted(maps.Keys(feeders)), map[string]bool{}
	for _, queue := range tree.queues {
		for fr := range queue.nominalQuotas() {
			covered[strings.ToLower(string(fr.resource))] = true
		}
	}
	classes := apiserver.Stored[*kueue.WorkloadPriorityClass](f.server, priorityClassAPI)
	slices.SortStableFunc(classes, func(a, b *kueue.WorkloadPriorityClass) int { return cmp.Compare(a.Value, b.Value) })
	var classNames []string
	for _, class := range classes {
		classNames = append(classNames, class.Name)
	}
	// The annotation carries the ClusterQueue's name from one field to the next.
	const queueKey = "example.com/cluster-queue"
	var fields ownFields
	fields.size = objects.Immutable("size=half|all|quarter|most|more", func(w *kueue.Workload, word string) {
		requests := tree.queues[w.Annotations[queueKey]].share(quarters[word])
		mainSpec(w).Containers[0].Resources.Requests = requests
	})
	fields.queue = objects.Immutable("queue="+strings.Join(queueNames, "|"), func(w *kueue.Workload, word string) {
		w.Namespace, w.Spec.QueueName = feeders[word].Namespace, kueue.LocalQueueName(feeders[word].Name)
		objects.SetAnnotation(w, queueKey, word)
		fields.size.Set(w, fields.size.Values[0])
	})
	fields.only = objects.Immutable("only="+strings.Join(slices.Sorted(maps.Keys(covered)), "|"), func(w *kueue.Workload, word string) {
		maps.DeleteFunc(requestsOf(mainSpec(w)), func(name v1.ResourceName, _ resource.Quantity) bool { return !strings.EqualFold(string(name), word) })
	})
	fields.priority = priorityField("priority=" + strings.Join(classNames, "|"))
	kind := workloads
	kind.Fields = []objects.Field[*kueue.Workload]{fields.queue, fields.size, fields.only, workloadPods, workloadMin, fields.priority, workloadActive}
	kind.Complete = func(s *apiserver.Server, w *kueue.Workload) {
		resolvePriority(s, w)
		splitForNodes(s, w)
	}
	kind.New = func(name string) *kueue.Workload {
		w := workloads.New(name)
		fields.queue.Set(w, queueNames[0])
		fields.priority.Set(w, classNames[0])
		workloadTolerates.Set(w, yes)
		return w
	}
	return kind, fields
}

// share returns some quarters of a ClusterQueue's quota, for each resource. Each group of resources takes its amounts from one
// flavor, so that they fit together: the first flavor that has quota for most of those resources.
func (n *quotaNode) share(quarters int64) v1.ResourceList {
	requests := v1.ResourceList{}
	for _, group := range n.groups {
		var best v1.ResourceList
		for _, flavor := range group.Flavors {
			if ofFlavor := n.shareOf(flavor, quarters); len(ofFlavor) > len(best) {
				best = ofFlavor
			}
		}
		maps.Copy(requests, best)
	}
	return requests
}

// shareOf takes half of what the tree of cohorts has as the quota of a resource that the queue can only borrow.
func (n *quotaNode) shareOf(flavor kueue.FlavorQuotas, quarters int64) v1.ResourceList {
	requests := v1.ResourceList{}
	for _, quota := range flavor.Resources {
		whole, parts := quota.NominalQuota, float64(quarters)/4
		if whole.IsZero() {
			whole, parts = n.root().total(flavorResource{flavor.Name, quota.Name}), parts/2
		}
		switch amount := whole.AsApproximateFloat64() * parts; {
		case whole.IsZero() || quota.Name == v1.ResourcePods:
		case quota.Name == v1.ResourceCPU:
			requests[quota.Name] = *resource.NewMilliQuantity(int64(min(amount*1000, 1<<61)), whole.Format)
		default:
			requests[quota.Name] = *resource.NewQuantity(int64(min(max(amount, 1), 1<<61)), whole.Format)
		}
	}
	return requests
}

// splitForNodes replaces each pod with several smaller pods, if there are nodes and it would fit on none of them.
func splitForNodes(s *apiserver.Server, w *kueue.Workload) {
	all, requests := apiserver.Stored[*v1.Node](s, nodeAPI), requestsOf(mainSpec(w))
	if len(all) == 0 || w.UID != "" {
		return
	}
	parts := 1.0
	for name, request := range requests {
		var largest float64
		for _, node := range all {
			room := node.Status.Allocatable[name]
			largest = max(largest, room.AsApproximateFloat64())
		}
		if largest > 0 {
			parts = max(parts, math.Ceil(request.AsApproximateFloat64()/largest))
		}
	}
	parts = min(parts, mostObjects)
	for name, request := range requests {
		if name == v1.ResourceCPU {
			requests[name] = *resource.NewMilliQuantity(request.MilliValue()/int64(parts), request.Format)
		} else {
			requests[name] = *resource.NewQuantity(max(request.Value()/int64(parts), 1), request.Format)
		}
	}
	w.Spec.PodSets[0].Count *= int32(parts)
}
