package impl_test

import (
	"context"
	"fmt"
	"log"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/queueconform/queueconform/impl"
)

// A rejected pod waits for an event that its plugin registered for.
func Example() {
	const nodeAdded impl.EventKind = "NodeAdded"
	opts := impl.DefaultOptions()
	opts.MaxBackoff = 0
	opts.Plugins = []impl.Plugin{{Name: "fit", Hints: map[impl.EventKind]impl.Hint{
		nodeAdded: func(*v1.Pod, metav1.Object) (bool, error) { return true, nil },
	}}}
	q, err := impl.New(opts)
	if err != nil {
		log.Fatal(err)
	}
	defer q.Close()

	q.Set(&v1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web", UID: "1"}})
	attempt, err := q.Pop(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	if err := q.Fail(attempt.Pods[0].UID, impl.Failure{Plugins: []string{"fit"}}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(q.List()[0].Place)

	q.Notify(impl.Event{Kind: nodeAdded, Object: &v1.Node{}})
	fmt.Println(q.List()[0].Place)
	// Output:
	// unschedulable
	// active
}

// A gate holds a pod back until an event that it registered for finds it open.
func ExamplePlugin() {
	opts := impl.DefaultOptions()
	opts.Plugins = []impl.Plugin{{
		Name:       "approval",
		PreEnqueue: func(pod *v1.Pod) (bool, error) { return pod.Labels["approved"] == "true", nil },
		Hints: map[impl.EventKind]impl.Hint{
			impl.PodLabelChanged: func(*v1.Pod, metav1.Object) (bool, error) { return true, nil },
		},
	}}
	q, err := impl.New(opts)
	if err != nil {
		log.Fatal(err)
	}
	defer q.Close()

	pod := &v1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web", UID: "1"}}
	q.Set(pod)
	fmt.Println(q.List()[0].Place, "by", q.List()[0].Gate)

	approved := pod.DeepCopy()
	approved.Labels = map[string]string{"approved": "true"}
	q.Set(approved)
	fmt.Println(q.List()[0].Place)
	// Output:
	// gated by approval
	// active
}
