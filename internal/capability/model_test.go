package capability_test

import (
	"fmt"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func TestWhichModelIsChosen(t *testing.T) {
	custom := capability.CustomSteps{{Form: capability.ParseForm("resync"), Neutral: true}, {Form: capability.ParseForm("evict")}}
	pods := capability.Info{Custom: custom}
	keys := capability.Info{Custom: custom, Traits: target.Traits{Keys: &target.KeyTraits{}}}
	for _, c := range []struct {
		name           string
		info           capability.Info
		step           string
		onlyInvariants bool
		want           string
		duplicates     bool
	}{
		{"a queue of pods", pods, "add a", false, "*model.Model", false},
		{"a queue of keys", keys, "add a", false, "*keys.Model", false},
		{"pods with a neutral custom step", pods, "do resync", false, "*model.Model", false},
		{"keys with a neutral custom step", keys, "do resync", false, "*keys.Model", false},
		{"pods with a custom step that moves pods", pods, "do evict", false, "*invariants.Model", false},
		{"keys with a custom step that moves pods", keys, "do evict", false, "*invariants.Model", true},
		{"pods with --invariants", pods, "add a", true, "*invariants.Model", true},
		{"keys with --invariants", keys, "add a", true, "*invariants.Model", true},
	} {
		tr, err := trace.Parse("test", []byte(c.step))
		if err != nil {
			t.Fatal(err)
		}
		m := c.info.Model(tr, c.onlyInvariants)
		if got := fmt.Sprintf("%T", m); got != c.want || m.AllowsDuplicates() != c.duplicates {
			t.Errorf("%s: got %s with AllowsDuplicates %t, want %s with %t", c.name, got, m.AllowsDuplicates(), c.want, c.duplicates)
		}
	}
}

func TestFreedNodeWakesCountsOnlyFromFormat2(t *testing.T) {
	for format, want := range map[int]bool{0: false, 2: true} {
		if got := capability.TraitsIn(trace.Trace{Format: format}, target.Traits{FreedNodeWakes: true}).FreedNodeWakes; got != want {
			t.Errorf("format %d: got %t, want %t", format, got, want)
		}
	}
}
