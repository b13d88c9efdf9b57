package capability_test

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

type (
	scope    = capability.Scope
	settings = map[string]string
)

func TestScopeCheck(t *testing.T) {
	queue := capability.Info{
		Capabilities: capability.Groups | capability.FineBackoff,
		Custom:       capability.CustomSteps{{Form: capability.ParseForm("resync q1|q2")}},
		Features: map[trace.Feature]target.FeatureGate{
			trace.PopFromBackoff: {Default: true, Locked: true}, trace.GenericWorkload: {}, trace.CompositeGroups: {},
		},
	}
	system, wholeSeconds := capability.Info{System: &capability.System{}}, capability.Info{}
	for _, c := range []struct {
		name    string
		info    capability.Info
		scope   scope
		wantErr string
	}{
		{"the default scope", queue, scope{}, ""},
		{"without known steps", queue, scope{Without: []string{"activate", "resync", "do"}}, ""},
		{"without an unknown step", queue, scope{Without: []string{"resink"}}, `unknown step "resink"; did you mean "resync"`},
		{"without add", queue, scope{Without: []string{"add"}}, "cannot leave out add"},
		{"skipping a known rule", queue, scope{Skip: []string{"order/pop"}}, ""},
		{"skipping an unknown rule", queue, scope{Skip: []string{"order/pup"}}, `unknown rule "order/pup"`},
		{"invariants on a queue", queue, scope{Invariants: true}, ""},
		{"invariants on a system", system, scope{Invariants: true}, "whole system"},
		{"a system without do", system, scope{Without: []string{"do"}}, "whole system"},
		{"a system without advance", system, scope{Without: []string{"advance"}}, ""},
		{"an unknown feature gate", queue, scope{Features: trace.Features{"GenericWorkloads": true}}, `did you mean "GenericWorkload"`},
		{"a locked feature gate at its default", queue, scope{Features: trace.Features{trace.PopFromBackoff: true}}, ""},
		{"a locked feature gate changed", queue, scope{Features: trace.Features{trace.PopFromBackoff: false}}, "is locked to true"},
		{"composite groups without groups", queue, scope{Features: trace.Features{trace.CompositeGroups: true}}, "needs GenericWorkload=true"},
		{"composite groups with groups", queue, scope{Features: trace.Features{trace.CompositeGroups: true, trace.GenericWorkload: true}}, ""},
		{"composite groups with groups varied", queue, scope{Features: trace.Features{trace.CompositeGroups: true}, AllFeatures: true}, ""},
		{"an unknown setting", queue, scope{Settings: settings{"backoff": "1s"}}, `unknown setting "backoff"`},
		{"an invalid duration", queue, scope{Settings: settings{"max-backoff": "soon"}}, "max-backoff"},
		{"a fraction of a second", queue, scope{Settings: settings{"max-backoff": "1500ms"}}, ""},
		{"a fraction with WholeSeconds", wholeSeconds, scope{Settings: settings{"max-backoff": "1500ms"}}, "must be whole seconds"},
		{"whole seconds with WholeSeconds", wholeSeconds, scope{Settings: settings{"max-backoff": "2s"}}, ""},
	} {
		if err := c.scope.Check(c.info, []string{"order/pop"}); !errorMatches(err, c.wantErr) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.wantErr)
		}
	}
}

func TestScopeFlags(t *testing.T) {
	for _, c := range []struct {
		name             string
		scope            scope
		want, wantReplay string
	}{
		{"the default scope", scope{}, "", ""},
		{
			"settings are sorted and normalized", scope{Settings: settings{"max-backoff": "60s", "initial-backoff": "1500ms"}},
			"--set=initial-backoff=1.5s --set=max-backoff=1m0s", "",
		},
		{
			"a trace stores only the feature gates that the model knows", scope{Features: trace.Features{"Other": true, trace.GenericWorkload: false}},
			"--feature-gates=GenericWorkload=false --feature-gates=Other=true", "--feature-gates=Other=true",
		},
		{"the configuration is hashed", scope{Scheduler: "{}"}, "--config=44136fa3", "--config=44136fa3"},
		{
			"names are sorted and listed once", scope{Without: []string{"pop", "delete", "pop"}, Skip: []string{"order/pop", "expect"}},
			"--without=delete,pop --skip=expect,order/pop", "--without=delete,pop",
		},
		{"omissions come last", scope{Invariants: true, Concurrent: true, AllFeatures: true}, "--all-features --race --invariants", "--invariants"},
	} {
		if got := strings.Join(c.scope.Flags(), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if got := strings.Join(c.scope.ReplayFlags(), " "); got != c.wantReplay {
			t.Errorf("%s: got the replay flags %q, want %q", c.name, got, c.wantReplay)
		}
	}
}
