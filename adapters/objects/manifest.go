package objects

import (
	"encoding/json"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// Manifest is an object or a merge patch, in the form that kubectl reads.
type Manifest struct{ unstructured.Unstructured }

// Reference returns a manifest that holds only an object's apiVersion, kind, namespace and name.
func Reference(kind schema.GroupVersionKind, o apiserver.Object) (m Manifest) {
	m.name(kind, o)
	return m
}

func (m *Manifest) name(kind schema.GroupVersionKind, o apiserver.Object) {
	m.SetGroupVersionKind(kind)
	m.SetNamespace(o.GetNamespace())
	m.SetName(o.GetName())
}

// serverSetFields are left out of manifests, because kube-apiserver or a kubelet sets them.
var serverSetFields = strings.Fields(`metadata.uid metadata.resourceVersion metadata.creationTimestamp metadata.generation
	metadata.managedFields status.nodeInfo status.daemonEndpoints`)

// MergePatch returns a manifest with the JSON merge patch from before to after. If before is nil, the manifest is the whole object.
func MergePatch(kind schema.GroupVersionKind, before, after apiserver.Object) (m Manifest) {
	old := []byte("{}")
	if before != nil {
		old = must(json.Marshal(before))
	}
	patch := must(jsonpatch.CreateMergePatch(old, must(json.Marshal(after))))
	if err := json.Unmarshal(patch, &m.Object); err != nil {
		panic(err)
	}
	for _, path := range serverSetFields {
		unstructured.RemoveNestedField(m.Object, strings.Split(path, ".")...)
	}
	m.name(kind, after)
	return m
}

// TakeStatus moves the status of m to a separate manifest for the status subresource. ok is false if the status is empty.
func (m Manifest) TakeStatus() (status Manifest, ok bool) {
	fields, _ := m.Object["status"].(map[string]any)
	delete(m.Object, "status")
	status = Reference(m.GroupVersionKind(), &m.Unstructured)
	status.Object["status"] = fields
	return status, len(fields) > 0
}

// YAML returns the text of the manifest.
func (m Manifest) YAML() string { return string(must(yaml.Marshal(m.Object))) }

// must panics on an error. It is used only to encode API objects, which cannot fail.
func must(data []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return data
}
