package kueuetest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// crd applies the defaults and the rules of one CustomResourceDefinition, with kube-apiserver's own code.
type crd struct {
	structural *structuralschema.Structural
	schema     validation.SchemaValidator
	// rules compiles the CEL rules when it is first called, which keeps a worker quick to start.
	rules func() *cel.Validator
}

func readCRD(folder string, resource apiserver.Resource) (*crd, error) {
	path := filepath.Join(folder, resource.Group+"_"+resource.Resource+".yaml")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var definition apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(data, &definition); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	i := slices.IndexFunc(definition.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == resource.Version })
	if i < 0 {
		return nil, fmt.Errorf("%s has no version %s", path, resource.Version)
	}
	var properties apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(definition.Spec.Versions[i].Schema.OpenAPIV3Schema, &properties, nil); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	d := &crd{}
	if d.structural, err = structuralschema.NewStructural(&properties); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	d.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(d.structural, true, celconfig.PerCallLimit) })
	d.schema, _, err = validation.NewSchemaValidator(&properties)
	return d, err
}

func (d *crd) statusSchema() spec.Schema {
	status := d.structural.Properties["status"]
	return *status.ToKubeOpenAPI()
}

func (d *crd) setDefaults(o apiserver.Object) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	if err != nil {
		return err
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(content, d.structural)
	defaulting.Default(content, d.structural)
	return runtime.DefaultUnstructuredConverter.FromUnstructured(content, o)
}

// validate checks an object against the schema and the CEL rules. before is nil for a new object.
func (d *crd) validate(o, before apiserver.Object) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	if err != nil {
		return err
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(content, d.structural)
	if errs := append(validation.ValidateCustomResource(nil, content, d.schema), listtype.ValidateListSetsAndMaps(nil, d.structural, content)...); len(errs) > 0 {
		return errs.ToAggregate()
	}
	var old any // The validator tells a new object by an untyped nil.
	if before != nil {
		if old, err = runtime.DefaultUnstructuredConverter.ToUnstructured(before); err != nil {
			return err
		}
	}
	errs, _ := d.rules().Validate(context.Background(), nil, d.structural, content, old, celconfig.RuntimeCELCostBudget)
	return errs.ToAggregate()
}
