package plugintest

import (
	"context"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

// lazyGate starts an informer on first use, as controller-runtime's cache does. PreEnqueue runs with the queue's lock held.
type lazyGate struct {
	factory informers.SharedInformerFactory
	done    <-chan struct{}
}

func newLazyGate(ctx context.Context, h framework.Framework) scheduler.NamedPlugin {
	return lazyGate{informers.NewSharedInformerFactory(kubernetes.NewForConfigOrDie(h.KubeConfig()), scheduler.Never), ctx.Done()}
}

func (lazyGate) Name() string { return "Lazy" }

func (g lazyGate) PreEnqueue(context.Context, *v1.Pod) *fwk.Status {
	informer := g.factory.Core().V1().Namespaces().Informer()
	g.factory.Start(g.done)
	cache.WaitForCacheSync(g.done, informer.HasSynced)
	return nil
}

func TestAnInformerStartedInPreEnqueueDoesNotHang(t *testing.T) {
	tr, err := trace.Parse("late", []byte("do node n1\ndo pod a"))
	ok(t, err)
	d := test.Open(t, Suite{Plugins: registryOf("Lazy", newLazyGate)}.Target())
	if id, _ := findingOf(t, d, tr); id != "" {
		t.Error(id)
	}
}
