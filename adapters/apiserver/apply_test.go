package apiserver

import (
	"fmt"
	"testing"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

func TestApplyTracksWhoOwnsEachFieldOfAStatus(t *testing.T) {
	fields := new(spec.Schema).Typed("object", "").SetProperty("reason", *spec.StringProperty()).SetProperty("message", *spec.StringProperty())
	status, err := NewStatusSchema(scheme.Scheme, v1.SchemeGroupVersion.WithKind("Pod"), *fields)
	if err != nil {
		t.Fatal(err)
	}
	s := New(Options{Catalog: NewCatalog(), Scheme: scheme.Scheme, StatusSchemas: map[Resource]*StatusSchema{Pods: status}})
	if err := s.Add(Pods, &v1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "a"}}); err != nil {
		t.Fatal(err)
	}
	pods := kubernetes.NewForConfigOrDie(s.Config()).CoreV1().Pods("default")
	for _, c := range []struct{ manager, metadata, status, want string }{
		{"first", "", "reason: r", "r/"},
		{"second", "uid: other, generation: 9", "message: m", "r/m"},
		{"second", "", "reason: s", "conflict"},
		{"first", `resourceVersion: "1"`, "reason: s", "conflict"},
		{"first", "", "", "/m"},
	} {
		patch := fmt.Sprintf("apiVersion: v1\nkind: Pod\nmetadata: {name: a, %s}\nstatus: {%s}", c.metadata, c.status)
		pod, err := pods.Patch(t.Context(), "a", types.ApplyPatchType, []byte(patch), metav1.PatchOptions{FieldManager: c.manager}, "status")
		got := pod.Status.Reason + "/" + pod.Status.Message
		if apierrors.IsConflict(err) {
			got = "conflict"
		}
		if got != c.want {
			t.Errorf("%+v: got %s (%v)", c, got, err)
		}
	}
}
