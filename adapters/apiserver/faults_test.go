package apiserver

import (
	"context"
	"testing"
	"testing/synctest"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
)

// faultyServer returns a server whose writes all have the class "pod", and a function that creates a pod through a client.
func faultyServer() (*Server, *Faults, func(context.Context, string) error) {
	s, faults := New(Options{Catalog: NewCatalog()}), &Faults{}
	s.Intercept(func(ctx context.Context, r Request, apply func() error) error {
		_, err := faults.Apply(ctx, "pod", r, apply)
		return err
	})
	client := kubernetes.NewForConfigOrDie(s.PluginConfig()).CoreV1().Pods(metav1.NamespaceDefault)
	return s, faults, func(ctx context.Context, name string) error {
		_, err := client.Create(ctx, simplePod(name), metav1.CreateOptions{})
		return err
	}
}

func TestOnlyTheNextWriteIsRefusedOrLost(t *testing.T) {
	for fault, want := range map[Fault]struct {
		reason  metav1.StatusReason
		applied bool
	}{Refused: {metav1.StatusReasonTooManyRequests, false}, Lost: {metav1.StatusReasonTimeout, true}} {
		s, faults, create := faultyServer()
		if !faults.Arm("pod", fault) || faults.Arm("pod", Held) {
			t.Errorf("%s: want only the first Arm to return true", fault)
		}
		if err := create(t.Context(), "a"); apierrors.ReasonForError(err) != want.reason || (s.Find(Pods, "", "a") != nil) != want.applied {
			t.Errorf("%s: want %+v, got %v and %d pods", fault, want, err, len(s.All(Pods)))
		}
		ok(t, create(t.Context(), "b"))
	}
}

func TestAHeldWriteLandsWhenReleasedUnlessItIsCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, faults, create := faultyServer()
		faults.Arm("pod", Held)
		cancelled, cancel := context.WithCancel(t.Context())
		go func() { _ = create(cancelled, "a") }()
		go func() { _ = create(t.Context(), "b") }()
		if synctest.Wait(); len(faults.Held()) != 2 || len(s.All(Pods)) > 0 {
			t.Fatalf("want two held writes and no pod, got %d and %d", len(faults.Held()), len(s.All(Pods)))
		}
		cancel()
		synctest.Wait()
		if !faults.Release() || faults.Release() {
			t.Error("want one write left to release")
		}
		synctest.Wait()
		ok(t, create(t.Context(), "c"))
		if s.Find(Pods, "", "a") != nil || len(s.All(Pods)) != 2 {
			t.Errorf("want the pods b and c, got %v", s.All(Pods))
		}
	})
}

func TestExpireEndsOnlyTheWatchesThatMissedAWrite(t *testing.T) {
	s := New(Options{Stepwise: true})
	system, plugin := watchPods(s, false, ""), watchPods(s, true, "")
	s.Hold(Pods)
	createPods(t, s, "a")
	wantNext(t, s, "a:plugin")
	if dropped := s.Expire(); len(dropped) != 1 || s.Holding() || !s.Relisting() {
		t.Errorf("want one dropped write, no hold and a relist, got %d dropped writes", len(dropped))
	}
	if e := <-system.ResultChan(); e.Type != watch.Error || !apierrors.IsResourceExpired(apierrors.FromObject(e.Object)) || len(plugin.ResultChan()) > 0 {
		t.Errorf("want an error for the system's watch only, got %v", e)
	}
	if watchPods(s, false, "1"); s.Relisting() {
		t.Error("still relisting after a new watch")
	}
}
