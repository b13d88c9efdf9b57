package conformance

import (
	"context"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	fwk "k8s.io/kube-scheduler/framework"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/internal/selfcheck/bench"
	"github.com/queueconform/queueconform/trace"
)

// lazyGate starts an informer at its first read, as controller-runtime's cache does. The queue's lock is held then.
type lazyGate struct {
	factory informers.SharedInformerFactory
	done    <-chan struct{}
}

func newLazyGate(ctx context.Context, _ runtime.Object, h handle) (anyPlugin, error) {
	client, err := kubernetes.NewForConfig(h.KubeConfig())
	return lazyGate{informers.NewSharedInformerFactory(client, never), ctx.Done()}, err
}

func (lazyGate) Name() string { return "Lazy" }

func (g lazyGate) PreEnqueue(context.Context, *v1.Pod) *fwk.Status {
	informer := g.factory.Core().V1().Namespaces().Informer()
	g.factory.Start(g.done)
	cache.WaitForCacheSync(g.done, informer.HasSynced)
	return nil
}

func TestAnInformerThatStartsLateIsNoHang(t *testing.T) {
	tr, err := trace.Parse("late", []byte("do node n1\ndo pod a"))
	ok(t, err)
	d := bench.Open(t, suite{Plugins: frameworkruntime.Registry{"Lazy": newLazyGate}}.target())
	if id, _ := findingOf(t, d, tr); id != "" {
		t.Error(id)
	}
}
