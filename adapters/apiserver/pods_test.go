package apiserver

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/utils/ptr"
)

var (
	realServer = flag.String("real-server", "", "also run the tables of writes and questions on the throwaway API server of this kubeconfig")
	clearing   = flag.Bool("clearing", true, "whether the feature gate ClearingNominatedNodeNameAfterBinding is on")
)

// podWrite sends one request about a pod. first is the pod as it was first created, so it may be out of date.
type podWrite func(ctx context.Context, client typed.PodInterface, first *v1.Pod) error

func patchOf(body string, subresource ...string) podWrite {
	return func(ctx context.Context, client typed.PodInterface, first *v1.Pod) error {
		body := strings.NewReplacer("$uid", string(first.UID), "$version", first.ResourceVersion).Replace(body)
		_, err := client.Patch(ctx, first.Name, types.StrategicMergePatchType, []byte(body), metav1.PatchOptions{}, subresource...)
		return err
	}
}

func updateOf(edit func(*v1.Pod), toStatus bool) podWrite {
	return func(ctx context.Context, client typed.PodInterface, first *v1.Pod) (err error) {
		edit(first)
		if toStatus {
			_, err = client.UpdateStatus(ctx, first, metav1.UpdateOptions{})
		} else {
			_, err = client.Update(ctx, first, metav1.UpdateOptions{})
		}
		return err
	}
}

func bindingOf(preconditions func(first *v1.Pod) metav1.ObjectMeta) podWrite {
	return func(ctx context.Context, client typed.PodInterface, first *v1.Pod) error {
		binding := &v1.Binding{ObjectMeta: preconditions(first), Target: v1.ObjectReference{Kind: "Node", Name: "n1"}}
		binding.Namespace, binding.Name = first.Namespace, first.Name
		return client.Bind(ctx, binding, metav1.CreateOptions{})
	}
}

func deleteOf(options func(first *v1.Pod) *metav1.DeleteOptions) podWrite {
	return func(ctx context.Context, client typed.PodInterface, first *v1.Pod) error {
		return client.Delete(ctx, first.Name, *options(first))
	}
}

func simplePod(name string) *v1.Pod {
	return &v1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
		Spec:       v1.PodSpec{Containers: []v1.Container{{Name: "main", Image: "pause"}}},
	}
}

func recreation(edit func(*v1.Pod)) podWrite {
	return func(ctx context.Context, client typed.PodInterface, first *v1.Pod) error {
		if err := client.Delete(ctx, first.Name, *metav1.NewDeleteOptions(0)); err != nil {
			return err
		}
		pod := simplePod(first.Name)
		edit(pod)
		_, err := client.Create(ctx, pod, metav1.CreateOptions{})
		return err
	}
}

const (
	nomination    = `"status": {"nominatedNodeName": "n2"}`
	unschedulable = `"status": {"conditions": [{"type": "PodScheduled", "status": "False"}]}`
)

// writeCase is a series of writes to a new pod. want is the result of the last write, followed by the pod's final state.
type writeCase struct {
	name   string
	writes []podWrite
	want   string
}

func writeCases() []writeCase {
	var (
		label      = patchOf(`{"metadata": {"labels": {"app": "x"}}}`)
		nominate   = patchOf(`{`+nomination+`}`, "status")
		bind       = bindingOf(func(p *v1.Pod) metav1.ObjectMeta { return metav1.ObjectMeta{UID: p.UID} })
		remove     = deleteOf(func(*v1.Pod) *metav1.DeleteOptions { return &metav1.DeleteOptions{} })
		recreate   = recreation(func(*v1.Pod) {})
		everything = func(p *v1.Pod) {
			p.Labels, p.Spec.ActiveDeadlineSeconds, p.Status.NominatedNodeName = map[string]string{"app": "x"}, ptr.To[int64](9), "n2"
		}
		ifClearing = func(on, off string) string { return map[bool]string{true: on, false: off}[*clearing] }
	)
	const bound = "node=n1 scheduled=True"
	return []writeCase{
		{"a creation drops the status", []podWrite{recreation(func(p *v1.Pod) { p.Status.NominatedNodeName = "n2" })}, "ok:"},
		{"an update cannot change the status", []podWrite{updateOf(everything, false)}, "ok: app=x deadline"},
		{"a status update cannot change the spec", []podWrite{updateOf(everything, true)}, "ok: app=x nominated=n2"},
		{"a patch cannot change the status", []podWrite{patchOf(`{` + nomination + `}`)}, "ok: unchanged"},
		{"a status patch cannot change the spec", []podWrite{patchOf(`{"spec": {"nodeName": "n1"}, `+nomination+`}`, "status")}, "ok: nominated=n2"},
		{"a patch cannot bind", []podWrite{patchOf(`{"spec": {"nodeName": "n1"}}`)}, "Invalid: unchanged"},
		{"an update of an old version", []podWrite{label, updateOf(everything, false)}, "Conflict: app=x"},
		{"an update of an earlier pod with the same name", []podWrite{recreate, updateOf(func(p *v1.Pod) { p.ResourceVersion = "" }, true)}, "Conflict:"},
		{"a patch of the current version", []podWrite{patchOf(`{"metadata": {"resourceVersion": "$version"}, `+nomination+`}`, "status")}, "ok: nominated=n2"},
		{"a patch of an old version", []podWrite{bind, patchOf(`{"metadata": {"resourceVersion": "$version"}, `+unschedulable+`}`, "status")}, "Conflict: " + bound},
		{"a patch with the current UID", []podWrite{patchOf(`{"metadata": {"uid": "$uid"}, `+nomination+`}`, "status")}, "ok: nominated=n2"},
		{"a patch with an old UID", []podWrite{recreate, patchOf(`{"metadata": {"uid": "$uid"}, `+nomination+`}`, "status")}, "Invalid:"},
		{"a patch with no UID", []podWrite{recreate, nominate}, "ok: nominated=n2"},
		{"a patch of a deleted pod", []podWrite{remove, nominate}, "NotFound: gone"},
		{"a failure reported after the binding", []podWrite{bind, patchOf(`{`+unschedulable+`}`, "status")}, "ok: node=n1 scheduled=False"},
		{"a binding after a failure", []podWrite{patchOf(`{`+unschedulable+`}`, "status"), bind}, "ok: " + bound},
		{"a binding of a nominee", []podWrite{nominate, bind}, "ok: " + bound + ifClearing("", " nominated=n2")},
		{"a nomination of a bound pod", []podWrite{bind, nominate}, ifClearing("Invalid: "+bound, "ok: "+bound+" nominated=n2")},
		{"a second binding", []podWrite{bind, bind}, "Conflict: " + bound},
		{"a binding of a deleted pod", []podWrite{remove, bind}, "NotFound: gone"},
		{"a binding of an earlier pod with the same name", []podWrite{recreate, bind}, "Conflict:"},
		{"a binding of an old version", []podWrite{label, bindingOf(func(p *v1.Pod) metav1.ObjectMeta {
			return metav1.ObjectMeta{ResourceVersion: p.ResourceVersion}
		})}, "Conflict: app=x"},
		{"a binding of a gated pod", []podWrite{
			recreation(func(p *v1.Pod) { p.Spec.SchedulingGates = []v1.PodSchedulingGate{{Name: "example.com/gate"}} }),
			bindingOf(func(*v1.Pod) metav1.ObjectMeta { return metav1.ObjectMeta{} }),
		}, "Conflict: scheduled=False"},
		{"a binding of a terminating pod", []podWrite{patchOf(`{"metadata": {"finalizers": ["example.com/keep"]}}`), remove, bind}, "Conflict: terminating"},
		{"a delete of a bound pod", []podWrite{bind, remove}, "ok: " + bound + " terminating"},
		{"a delete with no grace period", []podWrite{bind, deleteOf(func(*v1.Pod) *metav1.DeleteOptions { return metav1.NewDeleteOptions(0) })}, "ok: gone"},
		{"a delete of an earlier pod with the same name", []podWrite{recreate, deleteOf(func(p *v1.Pod) *metav1.DeleteOptions {
			return metav1.NewPreconditionDeleteOptions(string(p.UID))
		})}, "Conflict:"},
		{"a delete of an old version", []podWrite{label, deleteOf(func(p *v1.Pod) *metav1.DeleteOptions {
			return metav1.NewRVDeletionPrecondition(p.ResourceVersion)
		})}, "Conflict: app=x"},
	}
}

func describePod(pod, first *v1.Pod) (words []string) {
	note := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	note(pod.ResourceVersion == first.ResourceVersion, "unchanged")
	note(pod.Labels["app"] != "", "app="+pod.Labels["app"])
	note(pod.Spec.ActiveDeadlineSeconds != nil, "deadline")
	note(pod.Spec.NodeName != "", "node="+pod.Spec.NodeName)
	for _, condition := range pod.Status.Conditions {
		note(condition.Type == v1.PodScheduled, "scheduled="+string(condition.Status))
	}
	note(pod.Status.NominatedNodeName != "", "nominated="+pod.Status.NominatedNodeName)
	note(pod.DeletionTimestamp != nil, "terminating")
	return words
}

func (c writeCase) outcome(t *testing.T, client typed.PodInterface, name string) string {
	first, err := client.Create(t.Context(), simplePod(name), metav1.CreateOptions{})
	for _, write := range c.writes {
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		err = write(t.Context(), client, first.DeepCopy())
	}
	answer := "ok:"
	if err != nil {
		answer = string(apierrors.ReasonForError(err)) + ":"
	}
	pod, err := client.Get(t.Context(), name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return answer + " gone"
	}
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(append([]string{answer}, describePod(pod, first)...), " ")
}

func TestTheTableOfWrites(t *testing.T) {
	options := Options{Catalog: NewCatalog(), BindingClearsNomination: *clearing}
	clients := map[string]kubernetes.Interface{
		"the scheduler's client": New(options).Clientset(t.Context()),
		"a plugin's client":      kubernetes.NewForConfigOrDie(New(options).PluginConfig()),
	}
	if *realServer != "" {
		config, err := clientcmd.BuildConfigFromFlags("", *realServer)
		if err != nil {
			t.Fatal(err)
		}
		config.QPS = -1
		clients["a real server"] = kubernetes.NewForConfigOrDie(config)
	}
	for through, client := range clients {
		t.Run(through, func(t *testing.T) {
			for i, c := range writeCases() {
				if got := c.outcome(t, client.CoreV1().Pods(metav1.NamespaceDefault), fmt.Sprint("pod-", i)); got != c.want {
					t.Errorf("%s: want %q, got %q", c.name, c.want, got)
				}
			}
		})
	}
}

func TestAnEvictionChecksItsPreconditionsBeforeItWrites(t *testing.T) {
	s := New(Options{})
	ok(t, s.Create(Pods, &v1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "a"}}))
	evict := func(options *metav1.DeleteOptions) error {
		return s.evict("default", &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: "a"}, DeleteOptions: options})
	}
	version := s.Find(Pods, "default", "a").GetResourceVersion()
	if err := evict(metav1.NewPreconditionDeleteOptions("another")); !apierrors.IsConflict(err) {
		t.Errorf("want a conflict for another UID, got %v", err)
	}
	ok(t, evict(metav1.NewRVDeletionPrecondition(version)))
}
