package conformance

import (
	"testing"

	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"example.com/quota"
	"github.com/queueconform/queueconform/adapters/plugintest"
)

func TestConform(t *testing.T) {
	plugintest.Check(t, plugintest.Suite{
		Plugins:   frameworkruntime.Registry{quota.Name: quota.New},
		PodLabels: []string{quota.TeamLabel + "=red|blue"},
		Resources: []plugintest.Resource{{
			APIVersion: "example.com/v1", Kind: "Quota",
			Names:  []string{"red", "blue"},
			Fields: []string{"spec.pods=0|1|2"},
		}},
	})
}
