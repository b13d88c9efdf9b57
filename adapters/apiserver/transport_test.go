package apiserver

import (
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

var gangs = Resource{Group: "example.com", Version: "v1", Resource: "gangs"}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAWatchFollowsItsSelector(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Options{Catalog: NewCatalog()})
		client := kubernetes.NewForConfigOrDie(s.PluginConfig()).CoreV1().Pods("default")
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
		s.watches[0].events.Stop()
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
	gang := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Gang", "spec": map[string]any{"minMember": int64(1)}}}
	gang.SetNamespace("default")
	gang.SetName("g")
	catalog := NewCatalog()
	catalog.Add(gangs, gang)
	s := New(Options{Catalog: catalog})
	groups, err := restmapper.GetAPIGroupResources(kubernetes.NewForConfigOrDie(s.PluginConfig()).Discovery())
	ok(t, err)
	mapping, err := restmapper.NewDiscoveryRESTMapper(groups).RESTMapping(gang.GroupVersionKind().GroupKind())
	ok(t, err)
	client := dynamic.NewForConfigOrDie(s.PluginConfig()).Resource(mapping.Resource).Namespace("default")

	created, err := client.Create(t.Context(), gang, metav1.CreateOptions{})
	ok(t, err)
	_, err = client.Patch(t.Context(), "g", types.MergePatchType, []byte(`{"status": {"running": 1}}`), metav1.PatchOptions{}, "status")
	ok(t, err)
	if _, err := client.Update(t.Context(), created, metav1.UpdateOptions{}); !apierrors.IsConflict(err) {
		t.Errorf("want a conflict for an update of an old version, got %v", err)
	}
	list, err := client.List(t.Context(), metav1.ListOptions{})
	ok(t, err)
	if members, _, _ := unstructured.NestedInt64(list.Items[0].Object, "spec", "minMember"); members != 1 || list.Items[0].Object["status"] == nil {
		t.Error(list.Items)
	}
	ok(t, client.Delete(t.Context(), "g", metav1.DeleteOptions{}))
	if _, err := client.Get(t.Context(), "g", metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		t.Errorf("want NotFound after the deletion, got %v", err)
	}
	if unserved := s.Unserved(); unserved != nil {
		t.Errorf("%s is not served", unserved)
	}
}

func TestUnservedReturnsAResourceMissingFromTheCatalog(t *testing.T) {
	s := New(Options{Catalog: NewCatalog()})
	_, err := dynamic.NewForConfigOrDie(s.PluginConfig()).Resource(gangs).List(t.Context(), metav1.ListOptions{})
	ok(t, err)
	if got := s.Unserved(); got == nil || *got != gangs {
		t.Errorf("want %v, got %v", gangs, got)
	}
}
