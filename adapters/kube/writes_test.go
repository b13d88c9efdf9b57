//go:build !kube134 && !kube135 && !scheduler && !plugins

package conformance

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
)

func (a *adapter) add(pod *v1.Pod)         { a.queue.Add(a.context(), pod) }
func (a *adapter) update(old, pod *v1.Pod) { a.queue.Update(a.context(), old, pod) }

func (a *adapter) context() context.Context { return klog.NewContext(context.Background(), a.logger) }
