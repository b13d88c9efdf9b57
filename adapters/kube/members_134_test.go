//go:build (kube134 || kube135 || kube136) && !plugins

package conformance

import v1 "k8s.io/api/core/v1"

func native(pod *v1.Pod) *v1.Pod { return pod }
