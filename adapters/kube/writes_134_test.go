//go:build (kube134 || kube135) && !scheduler && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"

	"github.com/queueconform/queueconform/target"
)

func (a *adapter) add(pod *v1.Pod)         { a.queue.Add(a.logger, pod) }
func (a *adapter) update(old, pod *v1.Pod) { a.queue.Update(a.logger, old, pod) }

// withSigners returns nothing. Signatures came with 1.36.
func withSigners([]target.Profile) []queue.Option { return nil }
