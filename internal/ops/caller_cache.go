package ops

import (
	"cmp"
	"slices"
	"sync"

	v1 "k8s.io/api/core/v1"
)

// cache plays an informer's: it holds the latest version of each pod that exists, for any goroutine to read.
// Its readers share no lock, which would hide the target's data races.
type cache struct{ pods sync.Map }

func (c *cache) lookup(name string) *v1.Pod {
	found, _ := c.pods.Load(name)
	pod, _ := found.(*v1.Pod)
	return pod
}

// list returns the pods, oldest first.
func (c *cache) list() (pods []*v1.Pod) {
	for _, pod := range c.pods.Range {
		pods = append(pods, pod.(*v1.Pod))
	}
	slices.SortFunc(pods, func(a, b *v1.Pod) int { return cmp.Compare(a.UID, b.UID) })
	return pods
}
