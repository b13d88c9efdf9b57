// Package quota is an example scheduler plugin. It keeps the GPUs of each team's pods within the team's Quota object.
package quota

import (
	"context"
	"errors"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
	// GPU is the resource that a Quota limits.
	GPU = "example.com/gpu"
)

// quotas is the Quota resource. A Quota has its team's name, and its spec.gpus limits the GPUs of the team's pods.
var quotas = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "quotas"}

type plugin struct {
	handle fwk.Handle
	logger klog.Logger
	pods   corelisters.PodLister
	quotas cache.GenericLister
	ledger ledger
}

// New constructs the plugin, which watches quotas with its own informer.
func New(ctx context.Context, _ runtime.Object, handle fwk.Handle) (fwk.Plugin, error) {
	client, err := dynamic.NewForConfig(handle.KubeConfig())
	if err != nil {
		return nil, err
	}
	quotaInformer := dynamicinformer.NewDynamicSharedInformerFactory(client, 0).ForResource(quotas)
	podInformer := handle.SharedInformerFactory().Core().V1().Pods()
	p := &plugin{handle: handle, logger: klog.FromContext(ctx), pods: podInformer.Lister(), quotas: quotaInformer.Lister(), ledger: newLedger()}
	_, podErr := podInformer.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    p.podAdded,
		UpdateFunc: p.podUpdated,
		DeleteFunc: p.podDeleted,
	})
	_, quotaErr := quotaInformer.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    p.quotaChanged,
		UpdateFunc: func(_, quota any) { p.quotaChanged(quota) },
	})
	go quotaInformer.Informer().Run(ctx.Done())
	if !cache.WaitForCacheSync(ctx.Done(), quotaInformer.Informer().HasSynced) {
		return nil, errors.New("the quotas did not sync")
	}
	return p, errors.Join(podErr, quotaErr)
}

func (*plugin) Name() string { return Name }

// PreFilter rejects a pod whose GPUs would take its team past its quota.
func (p *plugin) PreFilter(_ context.Context, _ fwk.CycleState, pod *v1.Pod, _ []fwk.NodeInfo) (*fwk.PreFilterResult, *fwk.Status) {
	wanted := shareOf(pod)
	if wanted.team == "" || wanted.gpus == 0 {
		return nil, nil
	}
	quota, err := p.quotas.Get(wanted.team)
	if err != nil {
		return nil, fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "the team has no quota")
	}
	allowed, _, _ := unstructured.NestedInt64(quota.(*unstructured.Unstructured).Object, "spec", "gpus")
	if wanted.gpus > allowed-p.ledger.used(wanted.team) {
		return nil, fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "the quota is used up")
	}
	return nil, nil
}

func (*plugin) PreFilterExtensions() fwk.PreFilterExtensions { return nil }

// Reserve counts a pod from now on, because the next attempt starts before this pod is bound.
func (p *plugin) Reserve(_ context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) *fwk.Status {
	p.ledger.reserve(pod)
	return nil
}

// Unreserve need not wake any pod: the scheduler sends the event for a deleted pod next.
func (p *plugin) Unreserve(_ context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) {
	p.ledger.unreserve(pod)
}

// EventsToRegister names the events that can let a rejected pod in. The handlers in handlers.go wake pods for all other changes.
func (*plugin) EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error) {
	return []fwk.ClusterEventWithHint{
		{Event: fwk.ClusterEvent{Resource: fwk.Pod, ActionType: fwk.Delete}},
		{Event: fwk.ClusterEvent{Resource: fwk.Pod, ActionType: fwk.UpdatePodLabel}, QueueingHintFn: isItself},
	}, nil
}

func isItself(_ klog.Logger, pod *v1.Pod, _, changed any) (fwk.QueueingHint, error) {
	if changed.(*v1.Pod).UID == pod.UID {
		return fwk.Queue, nil
	}
	return fwk.QueueSkip, nil
}
