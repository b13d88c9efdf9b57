//go:build (kube134 || kube135) && !scheduler && !plugins

package conformance

import v1 "k8s.io/api/core/v1"

func (a *adapter) add(pod *v1.Pod)         { a.queue.Add(a.logger, pod) }
func (a *adapter) update(old, pod *v1.Pod) { a.queue.Update(a.logger, old, pod) }
