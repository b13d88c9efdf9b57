package scheduler

import (
	"context"
	"sync"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/fake"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	podv1 "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
)

// Stall holds only the patch of this failure. If that has nothing to change, there is none.
func (a *adapter) Stall(pod *v1.Pod) error {
	name, landing := target.NameOf(pod), make(chan struct{})
	a.landings[name] = landing
	a.stalling.Store(target.KeyOf(name), landing)
	defer a.stalling.Delete(target.KeyOf(name))
	err := a.Bind(pod)
	synctest.Wait()
	return err
}

func (a *adapter) Land(name string) { close(a.landings[name]) }

func (a *adapter) Unscheduled() (names []string) {
	for _, o := range a.api.All(apiserver.Pods) {
		pod := o.(*v1.Pod)
		_, scheduled := podv1.GetPodCondition(&pod.Status, v1.PodScheduled)
		if pod.Spec.NodeName != "" && pod.Namespace != bystanders && (scheduled == nil || scheduled.Status != v1.ConditionTrue) {
			names = append(names, target.NameOf(pod))
		}
	}
	return names
}

// slowClient lets a patch of a pod wait on its way. A reactor could not, since a fake client takes one call at a time.
type slowClient struct {
	*fake.Clientset
	// stalling maps the key of a pod to the channel that its next patch waits on.
	stalling *sync.Map
}

type slowCore struct {
	corev1.CoreV1Interface
	stalling *sync.Map
}

type slowPods struct {
	corev1.PodInterface
	namespace string
	stalling  *sync.Map
}

func (c slowClient) CoreV1() corev1.CoreV1Interface {
	return slowCore{c.Clientset.CoreV1(), c.stalling}
}

func (c slowCore) Pods(namespace string) corev1.PodInterface {
	return slowPods{c.CoreV1Interface.Pods(namespace), namespace, c.stalling}
}

func (p slowPods) Patch(ctx context.Context, name string, kind types.PatchType, patch []byte, options metav1.PatchOptions, subresources ...string) (*v1.Pod, error) {
	if landing, stalls := p.stalling.LoadAndDelete(types.NamespacedName{Namespace: p.namespace, Name: name}); stalls {
		select {
		case <-landing.(chan struct{}):
		case <-ctx.Done():
		}
	}
	return p.PodInterface.Patch(ctx, name, kind, patch, options, subresources...)
}
