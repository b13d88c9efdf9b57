package conformance

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/internal/engine/driver"
)

func TestAWrongDeclarationIsAnError(t *testing.T) {
	mine := frameworkruntime.Registry{"Mine": func(context.Context, runtime.Object, handle) (anyPlugin, error) { return veto{}, nil }}
	configMap := func(field string) []custom {
		return []custom{{APIVersion: "v1", Kind: "ConfigMap", Names: []string{"default/m"}, Fields: []string{field}}}
	}
	for want, s := range map[string]suite{
		"KEY=VALUE":                {PodLabels: []string{"team"}},
		"has a word app already":   {PodLabels: []string{"app=z"}},
		"needs an APIVersion":      {Resources: []custom{{Kind: "Gang"}}},
		"a name of its own":        {Resources: []custom{{APIVersion: "example.com/v1", Kind: "Gang", Names: []string{"default/g", "other/g"}}}},
		"steps for Node already":   {Resources: []custom{{APIVersion: "v1", Kind: "Node", Names: []string{"n"}}}},
		"data.limit=1":             {Resources: configMap("data.limit=1")},
		"enables Mine nowhere":     {Plugins: mine, Config: defaultConfig},
		"the scheduler's configur": {Config: "kind: Pod"},
	} {
		if _, err := driver.New(t, s.target()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestValuesKeepTheirSpellingInTheObject(t *testing.T) {
	_, kinds := serving(t, custom{APIVersion: "v1", Kind: "ConfigMap", Names: []string{"default/m"}, Fields: []string{`data.Mode=Fast | "1" | none`}})
	k := kindOf(kinds, "configmap")
	got := map[string]string{}
	for word := range strings.SplitSeq(k.attributes[0].choices(), "|") {
		o := k.blank("m")
		a, value := k.attribute(word)
		a.set(o, value)
		got[word] = o.(*v1.ConfigMap).Data["Mode"]
	}
	if diff := cmp.Diff(map[string]string{"data.mode=fast": "Fast", "data.mode=choice-2": "1", "data.mode=none": ""}, got); diff != "" {
		t.Error(diff)
	}
}
