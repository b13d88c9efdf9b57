package conformance

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
)

var podResource = v1.SchemeGroupVersion.WithResource("pods")

// apiServer is a fake clientset with what the scheduler needs of a real server.
type apiServer struct {
	*fake.Clientset
	// publish hears of every patch to a pod's status.
	publish  func(pod *v1.Pod, node string)
	podWatch atomic.Pointer[heldWatch]
}

func newAPIServer(publish func(*v1.Pod, string), nodes []string) *apiServer {
	var objects []runtime.Object
	for _, name := range nodes {
		node := &v1.Node{}
		node.Name = name
		objects = append(objects, node)
	}
	//nolint:staticcheck,nolintlint // Some releases deprecate it for a constructor that is seven times dearer.
	return &apiServer{Clientset: fake.NewSimpleClientset(objects...), publish: publish}
}

// client returns a connection that refuses every call once the context ends, as a dead scheduler's would.
func (s *apiServer) client(ctx context.Context) *fake.Clientset {
	client := &fake.Clientset{}
	react := clienttesting.ObjectReaction(s.Tracker())
	client.AddReactor("*", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
		if ctx.Err() != nil {
			return true, nil, ctx.Err()
		}
		if create, ok := action.(clienttesting.CreateAction); ok && action.GetSubresource() == "binding" {
			return true, nil, s.bind(create.GetObject().(*v1.Binding))
		}
		handled, object, err := react(action)
		if pod, ok := object.(*v1.Pod); ok && action.Matches("patch", "pods") && err == nil {
			s.publish(pod, pod.Status.NominatedNodeName)
		}
		return handled, object, err
	})
	client.AddWatchReactor("*", func(action clienttesting.Action) (bool, watch.Interface, error) {
		source, err := s.Tracker().Watch(action.GetResource(), action.GetNamespace())
		if err != nil || action.GetResource() != podResource {
			return true, source, err
		}
		held := newHeldWatch(source)
		s.podWatch.Store(held)
		return true, held, nil
	})
	return client
}

func (s *apiServer) bind(binding *v1.Binding) error {
	return s.editPod(binding.Namespace, binding.Name, func(pod *v1.Pod) error {
		if pod.UID != binding.UID {
			return apierrors.NewConflict(podResource.GroupResource(), pod.Name, errors.New("the pod was created again"))
		}
		pod.Spec.NodeName = binding.Target.Name
		return nil
	})
}

func (s *apiServer) editPod(namespace, name string, edit func(*v1.Pod) error) error {
	object, err := s.Tracker().Get(podResource, namespace, name)
	if err != nil {
		return err
	}
	if err := edit(object.(*v1.Pod)); err != nil {
		return err
	}
	return s.Tracker().Update(podResource, object, namespace)
}

// firstWatchVersion lies above every version that the suite gives a pod.
const firstWatchVersion = 1_000_000

// heldWatch is a pod watch that can be held back.
type heldWatch struct {
	watch.Interface
	events chan watch.Event
	// hold holds the watch or, with false, lets one event through. It is then free if no more wait.
	hold    chan bool
	holding atomic.Bool
}

func newHeldWatch(source watch.Interface) *heldWatch {
	w := &heldWatch{Interface: source, events: make(chan watch.Event, watch.DefaultChanSize), hold: make(chan bool)}
	go w.relay()
	return w
}

func (w *heldWatch) ResultChan() <-chan watch.Event { return w.events }

func (w *heldWatch) relay() {
	var backlog []watch.Event
	for version := 1; ; version++ {
		select {
		case event, open := <-w.Interface.ResultChan():
			if !open {
				close(w.events)
				return
			}
			// The fake leaves versions alone, and the scheduler drops an update that does not change the version.
			pod := event.Object.(*v1.Pod).DeepCopy()
			pod.ResourceVersion = strconv.Itoa(firstWatchVersion + version)
			if event.Object = pod; w.holding.Load() {
				backlog = append(backlog, event)
			} else {
				w.events <- event
			}
		case hold := <-w.hold:
			if !hold && len(backlog) > 0 {
				w.events <- backlog[0]
				backlog = backlog[1:]
			}
			w.holding.Store(hold || len(backlog) > 0)
		}
	}
}
