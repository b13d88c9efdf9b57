package kueuetest

import (
	"context"
	"encoding/json"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/webhooks"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// admit does for a user's write what kube-apiserver and Kueue's webhooks would do: it fills in the defaults of o, and validates it.
// before is nil for a new object.
func (a *api) admit(o, before apiserver.Object) error {
	if before != nil {
		return a.admitSlowly(o, before)
	}
	// Traces create the same objects again and again, and CEL is slow.
	key, err := json.Marshal(o)
	if err != nil {
		return err
	}
	key = append(key, apiserver.KindOf(o)...)
	if known, ok := a.admitted.Get(string(key)); ok {
		reflect.ValueOf(o).Elem().Set(reflect.ValueOf(known.(apiserver.Object).DeepCopyObject()).Elem())
		return nil
	}
	if err = a.admitSlowly(o, nil); err == nil {
		a.admitted.Add(string(key), o.DeepCopyObject())
	}
	return err
}

func (a *api) admitSlowly(o, before apiserver.Object) error {
	definition := a.crds[a.resourceOf(o)]
	if definition == nil {
		return nil
	}
	if err := definition.setDefaults(o); err != nil {
		return err
	}
	if before == nil {
		if err := mutate(o); err != nil {
			return err
		}
	}
	if err := definition.validate(o, before); err != nil {
		return err
	}
	return validate(o, before)
}

// admitKueuesWrite is [apiserver.Options.Admit]. It calls the webhooks. Of the writes to a status, only a Workload's reach them.
// The CRD's rules are slow, so they run only for the one write that breaks them: an admission for another workload of the same name.
func (a *api) admitKueuesWrite(before, after apiserver.Object, toStatus bool) error {
	w, isWorkload := after.(*kueue.Workload)
	switch {
	case toStatus && !isWorkload:
		return nil
	case isWorkload && w.Status.Admission != nil && len(w.Status.Admission.PodSetAssignments) != len(w.Spec.PodSets):
		return a.crds[workloadAPI].validate(after, before)
	default:
		return validate(after, before)
	}
}

func mutate(o apiserver.Object) error {
	ctx := context.Background()
	switch o := o.(type) {
	case *kueue.ResourceFlavor:
		return new(webhooks.ResourceFlavorWebhook).Default(ctx, o)
	case *kueue.ClusterQueue:
		return new(webhooks.ClusterQueueWebhook).Default(ctx, o)
	case *kueue.Workload:
		return new(webhooks.WorkloadWebhook).Default(ctx, o)
	default:
		return nil
	}
}

func validate(o, before apiserver.Object) error {
	switch o := o.(type) {
	case *kueue.ResourceFlavor:
		return callWebhook(new(webhooks.ResourceFlavorWebhook), o, before)
	case *kueue.Cohort:
		return callWebhook(new(webhooks.CohortWebhook), o, before)
	case *kueue.ClusterQueue:
		return callWebhook(new(webhooks.ClusterQueueWebhook), o, before)
	case *kueue.Workload:
		return callWebhook(new(webhooks.WorkloadWebhook), o, before)
	default:
		return nil
	}
}

func callWebhook[T runtime.Object](webhook admission.Validator[T], o T, before apiserver.Object) (err error) {
	if before == nil {
		_, err = webhook.ValidateCreate(context.Background(), o)
	} else {
		_, err = webhook.ValidateUpdate(context.Background(), before.(T), o)
	}
	return err
}
