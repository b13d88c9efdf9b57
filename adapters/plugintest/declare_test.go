package plugintest

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	v1 "k8s.io/api/core/v1"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/internal/run"
)

func TestAnInvalidSuiteIsAnError(t *testing.T) {
	mine := frameworkruntime.Registry{"Mine": Suite{}.registry()[vetoName]}
	configMap := func(field string) []Resource {
		return []Resource{{APIVersion: "v1", Kind: "ConfigMap", Names: []string{"default/m"}, Fields: []string{field}}}
	}
	for want, s := range map[string]Suite{
		"KEY=VALUE":                {PodLabels: []string{"team"}},
		"declared too often":       {PodLabels: []string{"app=y", "app=z"}},
		"value number 2":           {PodLabels: []string{"example.com/team=red|light blue"}},
		"is not valid for a pod":   {PodRequests: []string{"example.com/gpu=1|0.5"}},
		"in both Suite.Plugins":    {Plugins: mine, Others: mine},
		`unknown field "dta"`:      {Resources: configMap("dta.limit=a")},
		"is not a quantity":        {PodRequests: []string{"example.com/gpu=many"}},
		"needs an APIVersion":      {Resources: []Resource{{Kind: "Gang"}}},
		"unique across namespaces": {Resources: []Resource{{APIVersion: "example.com/v1", Kind: "Gang", Names: []string{"default/g", "other/g"}}}},
		"steps for the kind Node":  {Resources: []Resource{{APIVersion: "v1", Kind: "Node", Names: []string{"n"}}}},
		"data.limit=1":             {Resources: configMap("data.limit=1")},
		"does not enable Mine":     {Plugins: mine, Config: defaultConfig},
		"invalid scheduler config": {Config: "kind: Pod"},
	} {
		if _, err := run.New(t, s.Target()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestObjectsGetTheDeclaredValueAndNotTheTracesLowerCaseWord(t *testing.T) {
	kind, err := Resource{APIVersion: "v1", Kind: "ConfigMap", Names: []string{"default/m"}, Fields: []string{`data.Mode=Fast | "1" | none`}}.kind()
	ok(t, err)
	field, got := kind.Fields[0], map[string]string{}
	for _, value := range field.Values {
		o := kind.New("m")
		field.Set(o, value)
		got[field.Key+"="+value] = o.(*v1.ConfigMap).Data["Mode"]
	}
	if diff := cmp.Diff(map[string]string{"data.mode=fast": "Fast", "data.mode=choice-2": "1", "data.mode=none": ""}, got); diff != "" {
		t.Error(diff)
	}
}

func TestALabelMayHaveTheNameOfABuiltInWord(t *testing.T) {
	s := Suite{PodLabels: []string{"priority=gold"}, Invariants: map[string]func(Objects) error{"no-gold": func(o Objects) error {
		if o.Pods()[0].Labels["priority"] == "gold" {
			return errors.New("gold")
		}
		return nil
	}}}
	wantOutcomes(t, s, map[string]string{"do pod a priority=1": "", "do pod a label.priority=gold": "cluster/invariant:no-gold"})
}
