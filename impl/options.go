package impl

import (
	"errors"
	"fmt"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
)

// Options configure a queue. Start from [DefaultOptions].
type Options struct {
	Clock clock.Clock
	// InitialBackoff doubles with each failure, up to MaxBackoff. A MaxBackoff of zero turns backoff off.
	InitialBackoff, MaxBackoff time.Duration
	// MaxUnschedulable is the timeout after which a parked pod is woken even without an event.
	MaxUnschedulable time.Duration
	// PopFromBackoff lets Pop take a rejected pod that is still backing off, rather than wait.
	PopFromBackoff bool
	// Plugins lists the plugins that may gate or reject a pod, at most 64.
	// Their functions, GroupOf and Sign run under the queue's lock, so they must not call the queue.
	Plugins []Plugin
	// GroupOf returns the name of a pod's group, or "". Nil turns pod groups off.
	GroupOf func(*v1.Pod) string
	// Sign returns a digest of the fields that affect where a pod fits, so that a scheduler can reuse results. It may be nil.
	Sign func(*v1.Pod) string
	// Publish writes a pod's status.nominatedNodeName. The queue calls it with an empty node after a failed binding. It may be nil.
	Publish func(pod *v1.Pod, node string)
	// PublishAssumed makes the queue also write an assumed pod's node to status.nominatedNodeName.
	PublishAssumed bool
}

// DefaultOptions returns kube-scheduler's defaults.
func DefaultOptions() Options {
	return Options{
		Clock:            clock.RealClock{},
		InitialBackoff:   time.Second,
		MaxBackoff:       10 * time.Second,
		MaxUnschedulable: 5 * time.Minute,
		PopFromBackoff:   true,
		PublishAssumed:   true,
	}
}

func (o *Options) validate() error {
	switch {
	case o.Clock == nil:
		return errors.New("the options have no Clock; start from DefaultOptions")
	case o.InitialBackoff < 0 || o.MaxBackoff < 0:
		return errors.New("InitialBackoff and MaxBackoff cannot be negative")
	case o.MaxUnschedulable <= 0:
		return errors.New("MaxUnschedulable must be more than zero")
	case len(o.Plugins) > maxPlugins:
		return fmt.Errorf("%d plugins are more than the limit of %d", len(o.Plugins), maxPlugins)
	}
	for i, plugin := range o.Plugins {
		if slices.ContainsFunc(o.Plugins[:i], plugin.clashes) {
			return fmt.Errorf("two plugins are named %q", plugin.Name)
		}
	}
	return nil
}
