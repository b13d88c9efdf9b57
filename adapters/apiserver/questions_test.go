package apiserver

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// session asks one server questions, about objects that are named after the question.
type session struct {
	*testing.T
	client kubernetes.Interface
	pods   typed.PodInterface
	gangs  dynamic.ResourceInterface
	name   string
}

func (s session) createPod(suffix, node string) *v1.Pod {
	pod := simplePod(s.name + suffix)
	pod.Labels, pod.Spec.NodeName = map[string]string{"question": s.name}, node
	created, err := s.pods.Create(s.Context(), pod, metav1.CreateOptions{})
	ok(s.T, err)
	return created
}

func (s session) patchPod(patch string, subresource ...string) *v1.Pod {
	pod, err := s.pods.Patch(s.Context(), s.name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}, subresource...)
	ok(s.T, err)
	return pod
}

func (s session) watchPods(options metav1.ListOptions) watch.Interface {
	options.LabelSelector = "question=" + s.name
	w, err := s.pods.Watch(s.Context(), options)
	ok(s.T, err)
	s.Cleanup(w.Stop)
	return w
}

// events describes the next n events of a watch.
func (s session) events(w watch.Interface, n int) string {
	var seen []string
	for range n {
		select {
		case e := <-w.ResultChan():
			pod := e.Object.(*v1.Pod)
			seen = append(seen, string(e.Type)+strings.TrimPrefix(pod.Name, s.name)+map[bool]string{true: "(terminating)"}[pod.DeletionTimestamp != nil])
		case <-time.After(10 * time.Second):
			seen = append(seen, "nothing")
		}
	}
	return strings.Join(seen, " ")
}

func (s session) podExists() bool {
	_, err := s.pods.Get(s.Context(), s.name, metav1.GetOptions{})
	return err == nil
}

var questions = []struct {
	name, want string
	ask        func(session) string
}{
	{"list-by-node", "1", func(s session) string {
		s.createPod("-a", s.name)
		s.createPod("-b", "")
		list, err := s.pods.List(s.Context(), metav1.ListOptions{FieldSelector: "spec.nodeName=" + s.name})
		ok(s.T, err)
		return fmt.Sprint(len(list.Items))
	}},
	{"watch-with-selectors", "ADDED DELETED", func(s session) string {
		w := s.watchPods(metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,spec.nodeName=n1"})
		s.createPod("-unbound", "")
		s.createPod("", "n1")
		s.patchPod(`{"status": {"phase": "Succeeded"}}`, "status")
		return s.events(w, 2)
	}},
	{"watch-with-no-version", "ADDED", func(s session) string {
		s.createPod("", "")
		return s.events(s.watchPods(metav1.ListOptions{}), 1)
	}},
	{"watch-from-an-old-version", "ADDED-b", func(s session) string {
		version := s.createPod("-a", "").ResourceVersion
		s.createPod("-b", "")
		return s.events(s.watchPods(metav1.ListOptions{ResourceVersion: version}), 1)
	}},
	{"pod-deletion", "MODIFIED(terminating) DELETED(terminating)", func(s session) string {
		w := s.watchPods(metav1.ListOptions{ResourceVersion: s.createPod("", "").ResourceVersion})
		ok(s.T, s.pods.Delete(s.Context(), s.name, metav1.DeleteOptions{}))
		return s.events(w, 2)
	}},
	{"eviction", "terminating=true DisruptionTarget", func(s session) string {
		pod := s.createPod("", "n1")
		ok(s.T, s.pods.EvictV1(s.Context(), &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}}))
		pod = s.patchPod(`{}`)
		return fmt.Sprintf("terminating=%t %s", pod.DeletionTimestamp != nil, pod.Status.Conditions[0].Type)
	}},
	{"binding-metadata", "annotation label", func(s session) string {
		meta := metav1.ObjectMeta{Name: s.createPod("", "").Name, Annotations: map[string]string{"a": "annotation"}, Labels: map[string]string{"l": "label"}}
		ok(s.T, s.pods.Bind(s.Context(), &v1.Binding{ObjectMeta: meta, Target: v1.ObjectReference{Kind: "Node", Name: "n1"}}, metav1.CreateOptions{}))
		pod := s.patchPod(`{}`)
		return pod.Annotations["a"] + " " + pod.Labels["l"]
	}},
	{"pod-generation", "1 1 1 2", func(s session) string {
		return fmt.Sprint(s.createPod("", "").Generation, s.patchPod(`{"metadata": {"labels": {"app": "x"}}}`).Generation,
			s.patchPod(`{"status": {"message": "m"}}`, "status").Generation, s.patchPod(`{"spec": {"activeDeadlineSeconds": 9}}`).Generation)
	}},
	{"custom-generation", "1 1 1 2", func(s session) string {
		gang := exampleGang()
		gang.SetName(s.name)
		created, err := s.gangs.Create(s.Context(), gang, metav1.CreateOptions{})
		ok(s.T, err)
		patch := func(body string, subresource ...string) int64 {
			patched, err := s.gangs.Patch(s.Context(), s.name, types.MergePatchType, []byte(body), metav1.PatchOptions{}, subresource...)
			ok(s.T, err)
			return patched.GetGeneration()
		}
		return fmt.Sprint(created.GetGeneration(), patch(`{"metadata": {"labels": {"app": "x"}}}`), patch(`{"status": {"running": 1}}`, "status"), patch(`{"spec": {"minMember": 2}}`))
	}},
	{"schedulable-nodes", "1 generation=0", func(s session) string {
		node, err := s.client.CoreV1().Nodes().Create(s.Context(), &v1.Node{ObjectMeta: metav1.ObjectMeta{Name: s.name}}, metav1.CreateOptions{})
		ok(s.T, err)
		list, err := s.client.CoreV1().Nodes().List(s.Context(), metav1.ListOptions{FieldSelector: "spec.unschedulable=false"})
		ok(s.T, err)
		return fmt.Sprint(len(list.Items), " generation=", node.Generation)
	}},
	{"dry-run", "created=false patched=false deleted=false", func(s session) string {
		all := []string{metav1.DryRunAll}
		_, err := s.pods.Create(s.Context(), simplePod(s.name), metav1.CreateOptions{DryRun: all})
		ok(s.T, err)
		created := s.podExists()
		s.createPod("", "")
		_, err = s.pods.Patch(s.Context(), s.name, types.MergePatchType, []byte(`{"metadata": {"labels": {"app": "x"}}}`), metav1.PatchOptions{DryRun: all})
		ok(s.T, err)
		ok(s.T, s.pods.Delete(s.Context(), s.name, metav1.DeleteOptions{DryRun: all}))
		return fmt.Sprintf("created=%t patched=%t deleted=%t", created, s.patchPod(`{}`).Labels["app"] != "", !s.podExists())
	}},
	{"finalizers", "terminating=true another=Invalid then=NotFound", func(s session) string {
		maps := s.client.CoreV1().ConfigMaps(metav1.NamespaceDefault)
		_, err := maps.Create(s.Context(), &v1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: s.name, Finalizers: []string{"example.com/a"}}}, metav1.CreateOptions{})
		ok(s.T, err)
		ok(s.T, maps.Delete(s.Context(), s.name, metav1.DeleteOptions{}))
		kept, err := maps.Get(s.Context(), s.name, metav1.GetOptions{})
		ok(s.T, err)
		kept.Finalizers = []string{"example.com/a", "example.com/b"}
		_, another := maps.Update(s.Context(), kept, metav1.UpdateOptions{})
		kept.Finalizers = nil
		_, err = maps.Update(s.Context(), kept, metav1.UpdateOptions{})
		ok(s.T, err)
		_, err = maps.Get(s.Context(), s.name, metav1.GetOptions{})
		return fmt.Sprintf("terminating=%t another=%s then=%s", kept.DeletionTimestamp != nil, apierrors.ReasonForError(another), apierrors.ReasonForError(err))
	}},
	{"discovery", "major=1 priorityclasses namespaced=false", func(s session) string {
		version, err := s.client.Discovery().ServerVersion()
		ok(s.T, err)
		list, err := s.client.Discovery().ServerResourcesForGroupVersion("scheduling.k8s.io/v1")
		ok(s.T, err)
		for _, resource := range list.APIResources {
			if resource.Kind == "PriorityClass" {
				return fmt.Sprintf("major=%s %s namespaced=%t", version.Major, resource.Name, resource.Namespaced)
			}
		}
		return "no PriorityClass"
	}},
	{"rest-client", "rest-client", func(s session) string {
		var pod v1.Pod
		ok(s.T, s.client.CoreV1().RESTClient().Get().Namespace(metav1.NamespaceDefault).Resource("pods").Name(s.createPod("", "").Name).Do(s.Context()).Into(&pod))
		return pod.Name
	}},
}

func exampleGang() *unstructured.Unstructured {
	gang := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Gang", "spec": map[string]any{"minMember": int64(1)}}}
	gang.SetNamespace(metav1.NamespaceDefault)
	return gang
}

const gangDefinition = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "gangs.example.com"},
	"spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Gang", "plural": "gangs"}, "versions": [{"name": "v1", "served": true,
	"storage": true, "subresources": {"status": {}}, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`

// realConfig returns the config of the real server, once that server serves gangs.
func realConfig(t *testing.T) *rest.Config {
	config, err := clientcmd.BuildConfigFromFlags("", *realServer)
	ok(t, err)
	config.QPS = -1
	var definition unstructured.Unstructured
	ok(t, definition.UnmarshalJSON([]byte(gangDefinition)))
	client := dynamic.NewForConfigOrDie(config)
	_, err = client.Resource(Resource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}).Create(t.Context(), &definition, metav1.CreateOptions{})
	ok(t, err)
	ok(t, wait.PollUntilContextTimeout(t.Context(), time.Second, time.Minute, false, func(ctx context.Context) (bool, error) {
		_, err := client.Resource(gangs).List(ctx, metav1.ListOptions{})
		return err == nil, nil
	}))
	return config
}

func TestTheTableOfQuestions(t *testing.T) {
	catalog := NewCatalog()
	catalog.Add(gangs, exampleGang())
	configs := map[string]*rest.Config{"a plugin's client": New(Options{Catalog: catalog, Version: "v1.37.0", BindingCopiesLabels: true}).PluginConfig()}
	if *realServer != "" {
		configs["a real server"] = realConfig(t)
	}
	for through, config := range configs {
		t.Run(through, func(t *testing.T) {
			client := kubernetes.NewForConfigOrDie(config)
			for _, q := range questions {
				s := session{t, client, client.CoreV1().Pods(metav1.NamespaceDefault), dynamic.NewForConfigOrDie(config).Resource(gangs).Namespace(metav1.NamespaceDefault), q.name}
				if got := q.ask(s); got != q.want {
					t.Errorf("%s: want %q, got %q", q.name, q.want, got)
				}
			}
		})
	}
}
