package scheduler

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/fake"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	podv1 "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
)

// Stall fails a binding, and holds back the status patch that reports the failure. If the scheduler sends no patch, nothing is held.
func (a *adapter) Stall(pod *v1.Pod) error {
	name, release := target.NameOf(pod), make(chan struct{})
	a.stalledWrites[name] = release
	a.stalling.Store(target.KeyOf(name), release)
	defer a.stalling.Delete(target.KeyOf(name))
	err := a.Bind(pod)
	synctest.Wait()
	return err
}

func (a *adapter) Land(name string) { close(a.stalledWrites[name]) }

func (a *adapter) Unscheduled() (names []string) {
	for _, o := range a.api.All(apiserver.Pods) {
		pod := o.(*v1.Pod)
		_, scheduled := podv1.GetPodCondition(&pod.Status, v1.PodScheduled)
		if pod.Spec.NodeName != "" && pod.Namespace != eventNamespace && (scheduled == nil || scheduled.Status != v1.ConditionTrue) {
			names = append(names, target.NameOf(pod))
		}
	}
	return names
}

// stallingClient can delay a pod's patch before it reaches the API server. A reactor cannot, as it would block the whole fake client.
type stallingClient struct {
	*fake.Clientset
	// stalling maps a pod's namespace and name to a channel. The pod's next patch waits until that channel is closed.
	stalling *sync.Map
}

type stallingCore struct {
	corev1.CoreV1Interface
	stalling *sync.Map
}

type stallingPods struct {
	corev1.PodInterface
	namespace string
	stalling  *sync.Map
}

func (c stallingClient) CoreV1() corev1.CoreV1Interface {
	return stallingCore{c.Clientset.CoreV1(), c.stalling}
}

func (c stallingCore) Pods(namespace string) corev1.PodInterface {
	return stallingPods{c.CoreV1Interface.Pods(namespace), namespace, c.stalling}
}

func (p stallingPods) Patch(ctx context.Context, name string, patchType types.PatchType, patch []byte, options metav1.PatchOptions, subresources ...string) (*v1.Pod, error) {
	if release, stalls := p.stalling.LoadAndDelete(types.NamespacedName{Namespace: p.namespace, Name: name}); stalls {
		select {
		case <-release.(chan struct{}):
		case <-ctx.Done():
		}
	}
	return p.PodInterface.Patch(ctx, name, patchType, patch, options, subresources...)
}

// Relist gives the pod informer a fresh list, as its reflector does after a broken watch. It bypasses the reflector, which would
// first wait for a random time. Timers could fire during that wait, and a replay would not be deterministic.
func (a *adapter) Relist() error {
	a.api.DropPending()
	pods, version := a.api.List(apiserver.Pods, "")
	slices.SortFunc(pods, func(a, b runtime.Object) int {
		return cmp.Compare(target.NameOf(a.(apiserver.Object)), target.NameOf(b.(apiserver.Object)))
	})
	items := make([]any, len(pods)) // Replace takes only a []any.
	for i, pod := range pods {
		items[i] = pod
	}
	return a.podDeltas.Replace(items, version)
}
