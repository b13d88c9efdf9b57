package conformance

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
)

var nodeResource = v1.SchemeGroupVersion.WithResource("nodes")

// apiServer shows each write to the scheduler at once, unless its pod watch is held.
type apiServer struct {
	*apiStore
	// publish hears of every change to a pod's nominated node.
	publish func(pod *v1.Pod, node string)

	// The store's lock guards the rest. Only the last scheduler's watch of a resource is open.
	watches map[apiResource]*watch.RaceFreeFakeWatcher
	held    bool
	backlog []watch.Event
}

func newAPIServer(publish func(*v1.Pod, string), nodes []string) (*apiServer, error) {
	s := &apiServer{publish: publish, watches: map[apiResource]*watch.RaceFreeFakeWatcher{}}
	s.apiStore = newStore(s.show)
	for _, name := range nodes {
		node := &v1.Node{}
		node.Name = name
		if err := s.create(nodeResource, node); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// client returns a connection that refuses every call once the context ends, as a dead scheduler's would.
func (s *apiServer) client(ctx context.Context) *fake.Clientset {
	client := s.connect(s.watch)
	client.PrependReactor("*", "*", func(clienttesting.Action) (bool, runtime.Object, error) {
		return ctx.Err() != nil, nil, ctx.Err()
	})
	return client
}

// watch starts from now: nothing is written between a scheduler's first list and its watch.
func (s *apiServer) watch(resource apiResource, _, _ string) watch.Interface {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watches[resource] = watch.NewRaceFreeFake()
	return s.watches[resource]
}

func (s *apiServer) show(resource apiResource, before, after object) {
	event := watch.Event{Type: watch.Modified, Object: after}
	switch {
	case before == nil:
		event.Type = watch.Added
	case after == nil:
		event = watch.Event{Type: watch.Deleted, Object: before}
	case resource == podResource:
		if pod := after.(*v1.Pod); pod.Status.NominatedNodeName != before.(*v1.Pod).Status.NominatedNodeName {
			s.publish(pod, pod.Status.NominatedNodeName)
		}
	}
	if s.held && resource == podResource {
		s.backlog = append(s.backlog, event)
	} else if w := s.watches[resource]; w != nil {
		w.Action(event.Type, event.Object)
	}
}

func (s *apiServer) holdWatch() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = true
}

// showNext shows the oldest write that is held back, and reports whether there was one. If not, the watch is free.
func (s *apiServer) showNext() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = len(s.backlog) > 0
	if s.held {
		s.watches[podResource].Action(s.backlog[0].Type, s.backlog[0].Object)
		s.backlog = s.backlog[1:]
	}
	return s.held
}

// breakWatch frees the watch, which never shows what it held back.
func (s *apiServer) breakWatch() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held, s.backlog = false, nil
}
