package conformance

import (
	"slices"

	v1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Do takes a step, and lets the scheduler come to rest.
func (c *cluster) Do(step string, words []string) (applied bool, err error) {
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	switch step {
	case lag:
		applied, c.lagged = c.lag(words[0]), true
	case catchUp:
		applied = c.catchUp()
	default:
		err = c.record(func() (err error) {
			applied, err = c.write(kindOf(c.kinds, step), words[0], words[1:])
			return err
		})
	}
	if applied {
		c.settle()
	}
	return applied, err
}

// lag holds back the watches of one kind, those of the plugins, or the end of every attempt.
func (c *cluster) lag(what string) (applied bool) {
	switch what {
	case lagAttempt:
		return c.attempts.hold()
	case lagPlugins:
		applied, c.lags.plugins = !c.lags.plugins, true
	default:
		resource := kindOf(c.kinds, what).resource
		applied = !c.lags.resources.Has(resource)
		c.lags.resources.Insert(resource)
	}
	return applied
}

func (c *cluster) catchUp() (applied bool) {
	applied = c.lags.any()
	c.lags.plugins = false
	c.lags.resources.Clear()
	// What the watches have held back comes during the attempt.
	c.deliver()
	return c.attempts.release() || applied
}

// write creates, changes or deletes an object, unless a real cluster would not.
func (c *cluster) write(k *kind, name string, words []string) (applied bool, err error) {
	o := c.server.find(k.resource, "", name)
	switch {
	case slices.Contains(words, deleted):
		if o == nil || c.protected(o) {
			return false, nil
		}
		c.server.remove(k.resource, o)
		return true, nil
	case slices.Contains(words, terminating):
		pod, exists := o.(*v1.Pod)
		if !exists || pod.Spec.NodeName == "" || pod.DeletionTimestamp != nil {
			return false, nil
		}
		return true, c.server.update(k.resource, asTerminating(pod))
	case o == nil:
		return c.create(k, name, words)
	default:
		return c.change(k, name, words)
	}
}

func (c *cluster) create(k *kind, name string, words []string) (applied bool, err error) {
	o := k.blank(name)
	o.SetName(name)
	for _, word := range words {
		a, value := k.attribute(word)
		a.set(o, value)
	}
	if pod, ok := o.(*v1.Pod); ok {
		pod.Spec.SchedulerName = c.profile.ProfileName()
	}
	if !k.valid(o, nil) || c.server.miscounts(o) {
		return false, nil
	}
	if namespace := o.GetNamespace(); namespace != "" {
		if _, err := c.write(namespaces, namespace, nil); err != nil {
			return false, err
		}
	}
	return true, c.server.create(k.resource, o)
}

// change makes one write for each word, so that each has one effect to answer for.
func (c *cluster) change(k *kind, name string, words []string) (applied bool, err error) {
	for _, word := range words {
		if a, _ := k.attribute(word); a.fixed {
			return false, nil
		}
	}
	for _, word := range words {
		before := c.server.find(k.resource, "", name)
		o := clone(before)
		a, value := k.attribute(word)
		a.set(o, value)
		if equality.Semantic.DeepEqual(o, before) || !k.valid(o, before) || c.server.miscounts(o) {
			continue
		}
		if err := c.server.update(k.resource, o); err != nil {
			return applied, err
		}
		applied = true
	}
	return applied, nil
}

// protected reports whether a finalizer or the API server would keep an object from being deleted.
func (c *cluster) protected(o object) bool {
	all := stored[*v1.Pod](c.server, pods.resource)
	switch o := o.(type) {
	case *v1.Namespace:
		return o.Name == metav1.NamespaceDefault || slices.ContainsFunc(all, func(p *v1.Pod) bool { return p.Namespace == o.Name })
	case *v1.PersistentVolumeClaim:
		return slices.ContainsFunc(all, func(p *v1.Pod) bool {
			mounts := slices.ContainsFunc(p.Spec.Volumes, func(v v1.Volume) bool { return v.Name == o.Name })
			return mounts && p.Spec.NodeName != "" && p.Namespace == o.Namespace
		})
	case *v1.PersistentVolume:
		attached := slices.ContainsFunc(stored[*storagev1.VolumeAttachment](c.server, attachments.resource), func(a *storagev1.VolumeAttachment) bool {
			return *a.Spec.Source.PersistentVolumeName == o.Name
		})
		return attached || o.Spec.ClaimRef != nil && c.server.has(claims.resource, o.Spec.ClaimRef.UID)
	case *resourcev1.ResourceClaim:
		return o.Status.Allocation != nil
	default:
		return false
	}
}
