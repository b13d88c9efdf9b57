package plugintest

import (
	"context"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/adapters/scheduler"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// registryOf returns a registry with one plugin, and builds against every minor release. The plugin's handle is the framework itself.
func registryOf(name string, construct func(context.Context, framework.Framework) scheduler.NamedPlugin) frameworkruntime.Registry {
	return frameworkruntime.Registry{name: factoryLike(frameworkruntime.PluginFactory(nil), construct)}
}

type factory[Handle, Plugin any] = func(context.Context, runtime.Object, Handle) (Plugin, error)

func factoryLike[Handle, Plugin any](_ factory[Handle, Plugin], construct func(context.Context, framework.Framework) scheduler.NamedPlugin) factory[Handle, Plugin] {
	return func(ctx context.Context, _ runtime.Object, h Handle) (Plugin, error) {
		return construct(ctx, any(h).(framework.Framework)).(Plugin), nil
	}
}
