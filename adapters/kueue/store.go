package kueue

import (
	"context"
	"fmt"
	"maps"
	"slices"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	kueuev1 "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/controller/core/indexer"
)

// informer holds the objects of one kind. As with a real informer, readers see a change before the event handler is called.
type informer[T client.Object] struct {
	objects map[string]T
	handler predicate.TypedPredicate[T]
	backlog []change
}

// change is an event that has not been delivered to the handler yet.
type change struct {
	name    string
	deliver func()
}

func newInformer[T client.Object]() *informer[T] { return &informer[T]{objects: map[string]T{}} }

// put creates or replaces an object, and delivers all waiting events to the handler.
func (i *informer[T]) put(object T) {
	i.putQuietly(object)
	i.catchUp()
}

// putQuietly creates or replaces an object, but delays the event until the next catchUp.
func (i *informer[T]) putQuietly(object T) {
	deliver := func() { i.handler.Create(event.TypedCreateEvent[T]{Object: object}) }
	if old, ok := i.objects[object.GetName()]; ok {
		deliver = func() { i.handler.Update(event.TypedUpdateEvent[T]{ObjectOld: old, ObjectNew: object}) }
	}
	i.objects[object.GetName()] = object
	i.backlog = append(i.backlog, change{object.GetName(), deliver})
}

// remove deletes an object, and reports whether the object existed.
func (i *informer[T]) remove(name string) bool {
	old, ok := i.objects[name]
	if ok {
		delete(i.objects, name)
		i.catchUp()
		i.handler.Delete(event.TypedDeleteEvent[T]{Object: old})
	}
	return ok
}

func (i *informer[T]) catchUp() {
	for _, c := range i.backlog {
		c.deliver()
	}
	i.backlog = nil
}

// behind reports whether an event for the named object is still waiting to be delivered.
func (i *informer[T]) behind(name string) bool {
	return slices.ContainsFunc(i.backlog, func(c change) bool { return c.name == name })
}

// list returns the objects whose indexed fields match, in order of name.
func (i *informer[T]) list(selector fields.Selector) (matching []T) {
	for _, name := range slices.Sorted(maps.Keys(i.objects)) {
		if selector.Matches(indexed(i.objects[name])) {
			matching = append(matching, i.objects[name])
		}
	}
	return matching
}

// indexed returns an object's values for the field indexes that Kueue uses in List calls.
func indexed(object client.Object) fields.Set {
	set := fields.Set{}
	for key, index := range map[string]client.IndexerFunc{
		indexer.WorkloadQueueKey:        indexer.IndexWorkloadQueue,
		indexer.WorkloadClusterQueueKey: indexer.IndexWorkloadClusterQueue,
		indexer.QueueClusterQueueKey:    indexer.IndexQueueClusterQueue,
	} {
		for _, value := range index(object) {
			set[key] = value
		}
	}
	return set
}

// store is the controller-runtime client that Kueue reads from. It has a single namespace, and no LimitRange objects.
type store struct {
	// Client is nil, and only completes the interface. The event handlers call nothing but Get and List.
	client.Client
	workloads     *informer[*kueuev1.Workload]
	localQueues   *informer[*kueuev1.LocalQueue]
	clusterQueues *informer[*kueuev1.ClusterQueue]
}

func newStore() *store {
	return &store{
		workloads:     newInformer[*kueuev1.Workload](),
		localQueues:   newInformer[*kueuev1.LocalQueue](),
		clusterQueues: newInformer[*kueuev1.ClusterQueue](),
	}
}

func (s *store) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	switch into := into.(type) {
	case *v1.Namespace:
		into.Name = key.Name
	case *kueuev1.Workload:
		w, ok := s.workloads.objects[key.Name]
		if !ok {
			return apierrors.NewNotFound(kueuev1.Resource("workloads"), key.Name)
		}
		w.DeepCopyInto(into)
	default:
		return fmt.Errorf("the adapter's client cannot get a %T", into)
	}
	return nil
}

func (s *store) List(_ context.Context, into client.ObjectList, options ...client.ListOption) error {
	selector := (&client.ListOptions{FieldSelector: fields.Everything()}).ApplyOptions(options).FieldSelector
	switch into := into.(type) {
	case *v1.LimitRangeList:
	case *kueuev1.WorkloadList:
		for _, w := range s.workloads.list(selector) {
			into.Items = append(into.Items, *w.DeepCopy())
		}
	case *kueuev1.LocalQueueList:
		for _, q := range s.localQueues.list(selector) {
			into.Items = append(into.Items, *q.DeepCopy())
		}
	default:
		return fmt.Errorf("the adapter's client cannot list a %T", into)
	}
	return nil
}

// route returns the ClusterQueue behind a workload's LocalQueue, or nil if an object is missing or the LocalQueue is stopped.
func (s *store) route(workload string) *kueuev1.ClusterQueue {
	w := s.workloads.objects[workload]
	if w == nil {
		return nil
	}
	q := s.localQueues.objects[string(w.Spec.QueueName)]
	if q == nil || stopped(q.Spec.StopPolicy) {
		return nil
	}
	return s.clusterQueues.objects[string(q.Spec.ClusterQueue)]
}

func stopped(policy *kueuev1.StopPolicy) bool { return policy != nil && *policy != kueuev1.None }
