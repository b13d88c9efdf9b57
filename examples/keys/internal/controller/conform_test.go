package controller

import (
	"errors"
	"testing"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
)

func TestContract(t *testing.T) {
	props.Check(t, target.Target{New: newAdapter, Traits: target.Traits{Keys: &target.KeyTraits{}}})
}

// adapter gets its Pop from the Worker.
type adapter struct {
	*target.Worker
	controller *Controller
}

func newAdapter(config target.Config) (target.Queue, error) {
	a := &adapter{}
	a.controller = New(a.reconcile, config.Settings.InitialBackoff, config.Settings.MaxBackoff)
	a.Worker = target.NewWorker(config, a.controller.processNext)
	return a, nil
}

func (a *adapter) reconcile(key string) error {
	if a.Reconcile(key) != nil {
		return errors.New("the attempt has failed")
	}
	return nil
}

func (a *adapter) Add(pod *v1.Pod) error       { a.controller.Enqueue(pod.Name); return nil }
func (a *adapter) Update(_, pod *v1.Pod) error { return a.Add(pod) }
func (a *adapter) Delete(*v1.Pod) error        { return nil }

func (a *adapter) Close() {
	a.controller.Stop()
	a.Stop()
}
