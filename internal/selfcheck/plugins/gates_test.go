package conformance

import (
	"testing"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/selfcheck/bench"
	"github.com/queueconform/queueconform/trace"
)

func TestTheGatesOfTheSchedulersCommandAreAccepted(t *testing.T) {
	scope := profile.Scope{Features: trace.Features{"ContextualLogging": true, "LoggingAlphaOptions": true, "LoggingBetaOptions": true}}
	ok(t, scope.Check(bench.Open(t, suite{}.target()).Profile, nil))
}
