package conformance

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/restmapper"
)

var gangs = custom{APIVersion: "example.com/v1", Kind: "Gang", Names: []string{"default/g"}, Fields: []string{"spec.minMember=1|2"}}

func serving(t *testing.T, resources ...custom) (*server, []*kind) {
	kinds, err := suite{Resources: resources}.kinds()
	ok(t, err)
	return newServer(catalogOf(kinds)), kinds
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAWatchFollowsItsSelector(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := serving(t)
		client := kubernetes.NewForConfigOrDie(s.config(true)).CoreV1().Pods("default")
		w, err := client.Watch(t.Context(), metav1.ListOptions{LabelSelector: "app=x", FieldSelector: "metadata.name!=b"})
		ok(t, err)
		defer w.Stop()
		for _, name := range []string{"a", "b"} {
			_, err := client.Create(t.Context(), &v1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
			ok(t, err)
			for _, labels := range []string{`{"app": "x"}`, `{"more": "y"}`, `{"app": null}`} {
				_, err := client.Patch(t.Context(), name, types.MergePatchType, []byte(`{"metadata": {"labels": `+labels+`}}`), metav1.PatchOptions{})
				ok(t, err)
			}
		}
		for change, watches := s.next(lags{}); change != nil; change, watches = s.next(lags{}) {
			watches[0].show(change)
		}
		s.watches[0].Stop()
		var seen []string
		go func() {
			for e := range w.ResultChan() {
				seen = append(seen, string(e.Type)+" "+e.Object.(*v1.Pod).Name)
			}
		}()
		synctest.Wait()
		if diff := cmp.Diff([]string{"ADDED a", "MODIFIED a", "DELETED a"}, seen); diff != "" {
			t.Error(diff)
		}
	})
}

func TestACustomResourceIsDiscoveredAndServed(t *testing.T) {
	s, kinds := serving(t, gangs)
	gang := kindOf(kinds, "gang").blank("g").(*unstructured.Unstructured)
	gang.SetName("g")
	groups, err := restmapper.GetAPIGroupResources(kubernetes.NewForConfigOrDie(s.config(true)).Discovery())
	ok(t, err)
	mapping, err := restmapper.NewDiscoveryRESTMapper(groups).RESTMapping(gang.GroupVersionKind().GroupKind())
	ok(t, err)
	client := dynamic.NewForConfigOrDie(s.config(true)).Resource(mapping.Resource).Namespace("default")

	created, err := client.Create(t.Context(), gang, metav1.CreateOptions{})
	ok(t, err)
	_, err = client.Patch(t.Context(), "g", types.MergePatchType, []byte(`{"status": {"running": 1}}`), metav1.PatchOptions{}, "status")
	ok(t, err)
	if _, err := client.Update(t.Context(), created, metav1.UpdateOptions{}); !apierrors.IsConflict(err) {
		t.Errorf("an update of an old version: %v", err)
	}
	list, err := client.List(t.Context(), metav1.ListOptions{})
	ok(t, err)
	if members, _, _ := unstructured.NestedInt64(list.Items[0].Object, "spec", "minMember"); members != 1 || list.Items[0].Object["status"] == nil {
		t.Error(list.Items)
	}
	ok(t, client.Delete(t.Context(), "g", metav1.DeleteOptions{}))
	if _, err := client.Get(t.Context(), "g", metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		t.Errorf("after its deletion: %v", err)
	}
	ok(t, s.failure())
}

func TestAnUndeclaredResourceIsNamed(t *testing.T) {
	s, _ := serving(t)
	_, err := dynamic.NewForConfigOrDie(s.config(true)).Resource(apiResource{Group: "example.com", Version: "v1", Resource: "gangs"}).List(t.Context(), metav1.ListOptions{})
	ok(t, err)
	if err := s.failure(); err == nil || !strings.Contains(err.Error(), "gangs.v1.example.com") {
		t.Error(err)
	}
}
