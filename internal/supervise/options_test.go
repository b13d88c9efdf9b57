package supervise

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/session"
)

func TestEachOptionOfATestIsAppliedOrGetsANote(t *testing.T) {
	flags := session.Options{Scope: capability.Scope{Settings: map[string]string{"max-backoff": "9s"}, Skip: []string{"gauge/plugin"}}}
	tgt := userPackage{tests: "TestOptions", flags: flags}.mustOpen(t.Context(), t)
	want := capability.Scope{
		Settings: map[string]string{"max-backoff": "9s", "initial-backoff": "2s"},
		Without:  capability.Without{"activate"},
		Skip:     []string{"gauge/pending", "gauge/plugin"},
	}
	if diff := cmp.Diff(want, tgt.options.Scope); diff != "" || !tgt.options.NoCorpus {
		t.Errorf("NoCorpus is %t, and the scope differs by:\n%s", tgt.options.NoCorpus, diff)
	}
	if len(tgt.Notes) != 2 || !strings.Contains(tgt.Notes[0], "--all-features") || !strings.Contains(tgt.Notes[1], "--out") {
		t.Errorf("the notes are %q", tgt.Notes)
	}
	if len(flags.Scope.Settings) != 1 {
		t.Error("the test's settings would leak into the next target")
	}
}
