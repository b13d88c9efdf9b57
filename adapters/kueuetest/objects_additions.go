package kueuetest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// This file adds what a user's objects lack before workloads can reach every ClusterQueue.

// addPriorityClasses adds classes until there are three different priorities.
func (f *objectsFile) addPriorityClasses() error {
	values := sets.New[int32]()
	for _, class := range apiserver.Stored[*kueue.WorkloadPriorityClass](f.server, priorityClassAPI) {
		values.Insert(class.Value)
	}
	for _, name := range priorityClasses.Names {
		if len(values) < len(priorities) && !values.Has(priorities[name]) && f.server.Find(priorityClassAPI, "", name) == nil {
			values.Insert(priorities[name])
			if err := f.add(priorityClasses.New(name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// feeders returns a LocalQueue for each ClusterQueue that is not stopped, by the ClusterQueue's name. If none of the file's
// LocalQueues is in a namespace that the ClusterQueue selects, feeders adds a namespace and a LocalQueue.
func (f *objectsFile) feeders() (map[string]*kueue.LocalQueue, error) {
	feeders, locals := map[string]*kueue.LocalQueue{}, apiserver.Stored[*kueue.LocalQueue](f.server, localQueueAPI)
	for _, local := range locals {
		if err := f.addNamespace(local.Namespace, nil); err != nil {
			return nil, err
		}
	}
	for i, queue := range apiserver.Stored[*kueue.ClusterQueue](f.server, clusterQueueAPI) {
		if isStopped(queue.Spec.StopPolicy) || queue.Spec.NamespaceSelector == nil {
			f.notes = append(f.notes, queue.Name+" got no workloads, because it is stopped or selects no namespace")
			continue
		}
		selector, err := metav1.LabelSelectorAsSelector(queue.Spec.NamespaceSelector)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(locals, func(l *kueue.LocalQueue) bool {
			namespace := f.server.Find(namespaceAPI, "", l.Namespace)
			return string(l.Spec.ClusterQueue) == queue.Name && !isStopped(l.Spec.StopPolicy) && selector.Matches(labels.Set(namespace.GetLabels()))
		})
		if at >= 0 {
			feeders[queue.Name] = locals[at]
			continue
		}
		selected, name := selectedLabels(queue.Spec.NamespaceSelector), fmt.Sprint("conform-", i+1)
		local := &kueue.LocalQueue{
			ObjectMeta: metav1.ObjectMeta{Namespace: cmp.Or(selected[v1.LabelMetadataName], name), Name: name},
			Spec:       kueue.LocalQueueSpec{ClusterQueue: kueue.ClusterQueueReference(queue.Name)},
		}
		if err := errors.Join(f.addNamespace(local.Namespace, selected), f.add(local)); err != nil {
			return nil, err
		}
		feeders[queue.Name] = local
	}
	if len(feeders) == 0 {
		return nil, errors.New("every ClusterQueue among the objects is stopped or selects no namespace")
	}
	return feeders, nil
}

// addNamespace does nothing if the namespace exists.
func (f *objectsFile) addNamespace(name string, more labels.Set) error {
	if f.server.Find(namespaceAPI, "", name) != nil {
		return nil
	}
	namespace := namespaces.New(name)
	namespace.Labels = labels.Merge(more, namespace.Labels)
	return f.add(namespace)
}

// selectedLabels returns labels that a selector asks for.
func selectedLabels(selector *metav1.LabelSelector) labels.Set {
	selected := labels.Merge(selector.MatchLabels, nil)
	for _, requirement := range selector.MatchExpressions {
		if requirement.Operator == metav1.LabelSelectorOpIn || requirement.Operator == metav1.LabelSelectorOpExists {
			selected[requirement.Key] = append(requirement.Values, yes)[0]
		}
	}
	return selected
}
