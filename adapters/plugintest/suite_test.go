package plugintest

import (
	"context"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

func TestLoggingFeatureGatesAreAccepted(t *testing.T) {
	scope := capability.Scope{Features: trace.Features{"ContextualLogging": true, "LoggingAlphaOptions": true, "LoggingBetaOptions": true}}
	ok(t, scope.Check(test.Open(t, Suite{}.Target()).Info, nil))
}

func TestTheErrorNamesAnUndeclaredResource(t *testing.T) {
	reader := registryOf(vetoName, func(ctx context.Context, h framework.Framework) scheduler.NamedPlugin {
		gangs := apiserver.Resource{Group: "example.com", Version: "v1", Resource: "gangs"}
		_, _ = dynamic.NewForConfigOrDie(h.KubeConfig()).Resource(gangs).List(ctx, metav1.ListOptions{}) // Only the request matters.
		return veto{}
	})
	if _, err := run.New(t, Suite{Others: reader}.Target()); err == nil || !strings.Contains(err.Error(), "gangs.v1.example.com") {
		t.Error(err)
	}
}
