package apiserver

import (
	"errors"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/yaml"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/utils/ptr"
)

// StatusSchema says how server-side apply merges the status of one kind, and tracks the owners of its fields.
type StatusSchema struct {
	kind    schema.GroupVersionKind
	manager *managedfields.FieldManager
}

// NewStatusSchema returns the schema for a kind that is registered in scheme. status is the OpenAPI schema of its status.
func NewStatusSchema(scheme *runtime.Scheme, kind schema.GroupVersionKind, status spec.Schema) (*StatusSchema, error) {
	whole := spec.Schema{SchemaProps: spec.SchemaProps{Type: []string{"object"}, Properties: map[string]spec.Schema{"status": status}}}
	whole.AddExtension("x-kubernetes-preserve-unknown-fields", true)
	whole.AddExtension("x-kubernetes-group-version-kind", []any{map[string]any{"group": kind.Group, "version": kind.Version, "kind": kind.Kind}})
	converter, err := managedfields.NewTypeConverter(map[string]*spec.Schema{kind.Kind: &whole}, false)
	if err != nil {
		return nil, err
	}
	manager, err := managedfields.NewDefaultCRDFieldManager(converter, scheme, scheme, scheme, kind, kind.GroupVersion(), "status", nil)
	return &StatusSchema{kind, manager}, err
}

// statusOf returns a copy of an object with only its status and the owners of its fields. Merging whole objects is far slower.
func (s *StatusSchema) statusOf(o Object) Object {
	part := withStatusOf(reflect.New(reflect.TypeOf(o).Elem()).Interface().(Object), o)
	part.GetObjectKind().SetGroupVersionKind(s.kind)
	part.SetUID(o.GetUID())
	part.SetManagedFields(o.GetManagedFields())
	return part
}

var errNoApply = errors.New("the suite's in-memory API server does not support server-side apply to this resource")

// apply handles a server-side apply. Like kube-apiserver, it checks the resource version, but not the UID or the generation.
func (s *Server) apply(action clienttesting.PatchActionImpl) (runtime.Object, error) {
	resource := action.GetResource()
	status := s.options.StatusSchemas[resource]
	if status == nil || action.GetSubresource() != "status" {
		return nil, errNoApply
	}
	before, err := s.lookUp(resource, action.GetNamespace(), action.GetName())
	if err != nil {
		return nil, err
	}
	var sent unstructured.Unstructured
	data, err := yaml.ToJSON(action.GetPatch())
	if err != nil {
		return nil, err
	}
	if err := sent.UnmarshalJSON(data); err != nil {
		return nil, err
	}
	applied := &unstructured.Unstructured{Object: map[string]any{"status": sent.Object["status"]}}
	applied.SetGroupVersionKind(status.kind)
	merged, err := status.manager.Apply(status.statusOf(before), applied, action.PatchOptions.FieldManager, ptr.Deref(action.PatchOptions.Force, false))
	if err != nil {
		return nil, err
	}
	whole := withStatusOf(Clone(before), merged.(Object))
	whole.SetManagedFields(merged.(Object).GetManagedFields())
	whole.SetResourceVersion(sent.GetResourceVersion())
	after, err := s.applyUpdate(resource, before, whole, true)
	if err != nil {
		return nil, err
	}
	return Clone(after), nil
}

// ownersAfter returns the owners of an object's fields after an update or a patch, which takes over each field that it changes.
func (s *Server) ownersAfter(resource Resource, before, sent Object, toStatus bool) []metav1.ManagedFieldsEntry {
	status := s.options.StatusSchemas[resource]
	if status == nil || !toStatus {
		return before.GetManagedFields()
	}
	return status.manager.UpdateNoErrors(status.statusOf(before), status.statusOf(sent), "client").(Object).GetManagedFields()
}
