//go:build kube134 || kube135 || kube136

package conformance

import (
	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/informers"

	"github.com/queueconform/queueconform/target"
)

// The queue has had pod groups since 1.37.
type groups struct{}

func (groups) followGroups(informers.SharedInformerFactory) {}

func (groups) groupAttempt(*v1.Pod, <-chan struct{}) *target.Attempt { return nil }
