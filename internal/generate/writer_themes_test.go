package generate_test

import (
	"fmt"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func TestATraceUsesAtMostThreeThemes(t *testing.T) {
	const themes, traces = 6, 200
	var tgt target.Target
	for i := range themes {
		theme := fmt.Sprint("t", i)
		tgt.Steps = append(tgt.Steps, target.Step{Form: "open " + theme, Theme: theme, Opens: true}, target.Step{Form: "play " + theme, Theme: theme})
	}
	custom, err := capability.StepsOf(tgt)
	if err != nil {
		t.Fatal(err)
	}
	generator := generate.New(capability.Info{Capabilities: capability.CustomStepping, System: &capability.System{}, Custom: custom}, capability.Scope{})
	source, seen, opened := generate.Seeded(1, 0), map[string]bool{}, 0
	for range traces {
		tr, used, begun := generator.Trace(source), map[string]bool{}, false
		for _, step := range tr.Steps {
			if step.Op == trace.Advance {
				continue
			}
			if step.Op != trace.Do || begun && step.Words[0] == "open" {
				t.Fatalf("%s is out of place in\n%s", step, tr)
			}
			if begun = step.Words[0] == "play"; !begun {
				opened++
			}
			used[step.Words[1]], seen[step.Words[1]] = true, true
		}
		if len(used) > 3 {
			t.Fatalf("too many themes in\n%s", tr)
		}
	}
	if len(seen) != themes || opened < traces {
		t.Errorf("saw %d themes and %d opening steps, want every theme and at least one opening step per trace", len(seen), opened)
	}
}
