// Package quota is an example scheduler plugin. It gates a team's pods while the team's Quota object is missing or used up.
package quota

import (
	"context"
	"errors"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
)

const (
	// Name is the plugin's name in a profile.
	Name = "Quota"
	// TeamLabel is the pod label whose value names the Quota that the pod counts against.
	TeamLabel = "example.com/team"
)

// quotas is the Quota resource. A Quota has its team's name, and its spec.pods limits how many of the team's pods may be bound.
var quotas = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "quotas"}

type gate struct {
	handle fwk.Handle
	pods   corelisters.PodLister
	quotas cache.GenericLister
}

// New constructs the plugin, which watches quotas with its own informer.
func New(ctx context.Context, _ runtime.Object, handle fwk.Handle) (fwk.Plugin, error) {
	client, err := dynamic.NewForConfig(handle.KubeConfig())
	if err != nil {
		return nil, err
	}
	informer := dynamicinformer.NewDynamicSharedInformerFactory(client, 0).ForResource(quotas)
	g := &gate{handle: handle, pods: handle.SharedInformerFactory().Core().V1().Pods().Lister(), quotas: informer.Lister()}
	go informer.Informer().Run(ctx.Done())
	if !cache.WaitForCacheSync(ctx.Done(), informer.Informer().HasSynced) {
		return nil, errors.New("the quotas did not sync")
	}
	// Activate pods from this informer. A hint would run on the scheduler's informer, which may see a quota before PreEnqueue can.
	activate := func(o any) { g.activate(klog.FromContext(ctx), o) }
	_, err = informer.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    activate,
		UpdateFunc: func(_, o any) { activate(o) },
	})
	return g, err
}

func (*gate) Name() string { return Name }

// PreEnqueue lets a pod through if it has no team, or if its team is below its quota.
func (g *gate) PreEnqueue(_ context.Context, pod *v1.Pod) *fwk.Status {
	team := pod.Labels[TeamLabel]
	if team == "" {
		return nil
	}
	quota, err := g.quotas.Get(team)
	if err != nil {
		return fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "the team has no quota")
	}
	allowed, _, _ := unstructured.NestedInt64(quota.(*unstructured.Unstructured).Object, "spec", "pods")
	if placed, _ := g.members(team); len(placed) >= int(allowed) {
		return fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "the quota is used up")
	}
	return nil
}

// EventsToRegister names the changes to pods that can open the gate.
func (*gate) EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error) {
	return []fwk.ClusterEventWithHint{
		{Event: fwk.ClusterEvent{Resource: fwk.Pod, ActionType: fwk.Delete}, QueueingHintFn: teamChanged},
		{Event: fwk.ClusterEvent{Resource: fwk.Pod, ActionType: fwk.UpdatePodLabel}, QueueingHintFn: teamChanged},
	}, nil
}

// teamChanged is a hint that wakes a pod if its own labels changed, or if a pod of the same team was deleted or relabelled.
func teamChanged(_ klog.Logger, pod *v1.Pod, before, _ any) (fwk.QueueingHint, error) {
	if other := before.(*v1.Pod); other.UID == pod.UID || other.Labels[TeamLabel] == pod.Labels[TeamLabel] {
		return fwk.Queue, nil
	}
	return fwk.QueueSkip, nil
}

func (g *gate) activate(logger klog.Logger, quota any) {
	if _, waiting := g.members(quota.(*unstructured.Unstructured).GetName()); len(waiting) > 0 {
		g.handle.Activate(logger, waiting)
	}
}

func (g *gate) members(team string) (placed, waiting map[string]*v1.Pod) {
	placed, waiting = map[string]*v1.Pod{}, map[string]*v1.Pod{}
	pods, _ := g.pods.List(labels.SelectorFromSet(labels.Set{TeamLabel: team})) // Listing from the informer's cache cannot fail.
	for _, pod := range pods {
		if pod.Spec.NodeName != "" {
			placed[string(pod.UID)] = pod
		} else {
			waiting[string(pod.UID)] = pod
		}
	}
	return placed, waiting
}
