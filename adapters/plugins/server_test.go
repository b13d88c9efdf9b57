package conformance

import (
	"cmp"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/fake"
)

// server is an API server whose watches show a write only when that is delivered.
type server struct {
	*apiStore
	catalog catalog
	// newlyWatched is set whenever a plugin opens a watch.
	newlyWatched atomic.Bool

	// The store's lock guards the rest.
	watches []*watcher
	// pending holds the writes that some watch has yet to show, oldest first.
	pending []*write
	// misuse is the first request that shows the suite to be wrongly declared.
	misuse error
}

func newServer(served catalog) *server {
	s := &server{catalog: served}
	s.apiStore = newStore(func(resource apiResource, before, after object) {
		s.pending = append(s.pending, &write{resource: resource, version: s.version, before: before, after: after})
	})
	return s
}

// client returns the scheduler's own connection.
func (s *server) client() *fake.Clientset {
	return s.connect(func(resource apiResource, namespace, since string) watch.Interface {
		return s.watch(resource, namespace, since, false)
	})
}

func (s *server) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.misuse = cmp.Or(s.misuse, err)
}

func (s *server) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.misuse
}

// stored returns the objects of a kind, oldest first.
func stored[T object](s *server, resource apiResource) (list []T) {
	for _, o := range s.all(resource) {
		list = append(list, o.(T))
	}
	return list
}
