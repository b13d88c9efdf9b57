package kueuetest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// setup returns the setup in which every trace starts from the file's objects, and steps write only workloads.
func (f *objectsFile) setup(invariants map[string]func(Objects) error) (*setup, error) {
	feeders, err := f.feeders()
	if err != nil {
		return nil, err
	}
	if len(f.server.All(priorityClassAPI)) == 0 {
		for _, name := range priorityClasses.Names {
			if err := f.add(priorityClasses.New(name)); err != nil {
				return nil, err
			}
		}
	}
	s := &setup{api: f.api, initial: f.objects, fairSharing: f.fairSharing, invariants: invariants, notes: f.notes}
	tree := quotaTreeOf(f.server)
	kind, fields := f.workloadKind(tree, feeders)
	s.declare(admitted(f.api, kind))
	general := objects.Theme{Name: objects.Anything, Weight: 2, Steps: forms{finishWorkload, stopJob, finishOnePod, objects.Lag(lagEviction), objects.CatchUp}}
	s.steps = append(s.steps, objects.StepsOf(general)...)
	// Workloads meet only within a tree of cohorts, and most often if they share a few queues.
	byRoot := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(feeders)) {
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

// feeders returns a LocalQueue for each ClusterQueue, by the ClusterQueue's name. It adds the LocalQueues and namespaces that the
// file lacks, with the labels that the ClusterQueue selects.
func (f *objectsFile) feeders() (map[string]*kueue.LocalQueue, error) {
	feeders, locals := map[string]*kueue.LocalQueue{}, apiserver.Stored[*kueue.LocalQueue](f.server, localQueueAPI)
	for i, queue := range apiserver.Stored[*kueue.ClusterQueue](f.server, clusterQueueAPI) {
		var missing []apiserver.Object
		if at := slices.IndexFunc(locals, func(l *kueue.LocalQueue) bool {
			return string(l.Spec.ClusterQueue) == queue.Name && !isStopped(l.Spec.StopPolicy)
		}); at >= 0 {
			feeders[queue.Name] = locals[at]
		} else {
			feeders[queue.Name] = &kueue.LocalQueue{
				ObjectMeta: metav1.ObjectMeta{Namespace: fmt.Sprint("conform-", i+1), Name: "main"},
				Spec:       kueue.LocalQueueSpec{ClusterQueue: kueue.ClusterQueueReference(queue.Name)},
			}
			missing = append(missing, feeders[queue.Name])
		}
		name := feeders[queue.Name].Namespace
		namespace := f.server.Find(namespaceAPI, "", name)
		if namespace == nil {
			namespace = namespaces.New(name)
			namespace.SetLabels(labels.Merge(namespace.GetLabels(), selectedLabels(queue.Spec.NamespaceSelector)))
			missing = slices.Insert(missing, 0, namespace)
		}
		for _, o := range missing {
			if err := f.add(o); err != nil {
				return nil, err
			}
		}
		selector, err := metav1.LabelSelectorAsSelector(queue.Spec.NamespaceSelector)
		if err != nil || !selector.Matches(labels.Set(namespace.GetLabels())) || isStopped(queue.Spec.StopPolicy) {
			f.notes = append(f.notes, queue.Name+" admitted nothing, because it is stopped or does not select the namespace "+name)
		}
	}
	return feeders, nil
}

// selectedLabels returns labels that a selector asks for.
func selectedLabels(selector *metav1.LabelSelector) labels.Set {
	if selector == nil {
		return nil
	}
	selected := labels.Merge(selector.MatchLabels, nil)
	for _, requirement := range selector.MatchExpressions {
		if requirement.Operator == metav1.LabelSelectorOpIn || requirement.Operator == metav1.LabelSelectorOpExists {
			selected[requirement.Key] = append(requirement.Values, yes)[0]
		}
	}
	return selected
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
	kind.New = func(name string) *kueue.Workload {
		w := workloads.New(name)
		fields.queue.Set(w, queueNames[0])
		fields.priority.Set(w, classNames[0])
		workloadTolerates.Set(w, yes)
		return w
	}
	return kind, fields
}

// share returns some quarters of a ClusterQueue's quota, for each resource. The quota is that of the first flavor that has any.
// For a queue that can only borrow, it is half of what its tree of cohorts has.
func (n *quotaNode) share(quarters int64) v1.ResourceList {
	requests := v1.ResourceList{}
	for _, group := range n.groups {
		for _, flavor := range slices.Backward(group.Flavors) {
			for _, quota := range flavor.Resources {
				whole, parts := quota.NominalQuota, float64(quarters)/4
				if whole.IsZero() {
					whole, parts = n.root().total(flavorResource{flavor.Name, quota.Name}), parts/2
				}
				amount := whole.AsApproximateFloat64() * parts
				switch {
				case whole.IsZero() || quota.Name == v1.ResourcePods:
				case quota.Name == v1.ResourceCPU:
					requests[quota.Name] = *resource.NewMilliQuantity(int64(min(amount*1000, 1<<61)), whole.Format)
				default:
					requests[quota.Name] = *resource.NewQuantity(int64(min(max(amount, 1), 1<<61)), whole.Format)
				}
			}
		}
	}
	return requests
}
