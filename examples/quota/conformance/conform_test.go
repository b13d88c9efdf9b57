package conformance

import (
	"testing"

	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"example.com/quota"
	"github.com/queueconform/queueconform/adapters/plugintest"
)

var suite = plugintest.Suite{
	Plugins:      frameworkruntime.Registry{quota.Name: quota.New},
	PodLabels:    []string{quota.TeamLabel + "=red|blue"},
	PodRequests:  []string{quota.GPU + "=1|2"},
	NodeCapacity: []string{quota.GPU + "=8|2"},
	Resources: []plugintest.Resource{{
		APIVersion: "example.com/v1", Kind: "Quota",
		Names:  []string{"red", "blue"},
		Fields: []string{"spec.gpus=2|3|0"},
	}},
}

func TestConform(t *testing.T) { plugintest.Check(t, suite) }

func FuzzConform(f *testing.F) { plugintest.Fuzz(f, suite) }
