package ops_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

var everything = capability.Info{
	Capabilities: ^capability.Set(0),
	Features:     map[trace.Feature]target.FeatureGate{trace.GenericWorkload: {Default: true}},
	Custom:       capability.CustomSteps{{Form: capability.ParseForm("resync q1|q2"), Weight: 2}},
}

// drawn returns some generated steps of each type.
func drawn() map[trace.Op][]trace.Step {
	steps := map[trace.Op][]trace.Step{}
	for _, scope := range []capability.Scope{{Concurrent: true}, {}} {
		generator, source := generate.New(everything, scope), generate.Seeded(1, 0)
		for range 300 {
			for _, step := range generator.Trace(source).Steps {
				steps[step.Op] = append(steps[step.Op], step)
			}
		}
	}
	return steps
}

func fuzzed() map[trace.Op]bool {
	ops, source := map[trace.Op]bool{}, rand.New(rand.NewPCG(1, 1))
	for range 50 {
		for _, step := range generate.Decode(generate.WithLayoutPrefix(generate.RandomInput(source)), everything.Custom).Steps {
			ops[step.Op] = true
		}
	}
	return ops
}

func TestEveryOpHasACompleteSpec(t *testing.T) {
	drawn, fuzzed := drawn(), fuzzed()
	for _, op := range trace.Ops() {
		spec := ops.Of(op)
		for lack, lacks := range map[string]bool{
			"a Subject":  spec.Subject == 0,
			"an Overlap": spec.Overlap == 0,
			"a Call":     spec.Call == nil,
			"a Weight with which the generator draws it": spec.Draw.Weight != ops.Never && len(drawn[op]) == 0,
			"a template for the fuzzer":                  op != trace.Expect && !fuzzed[op],
		} {
			if lacks {
				t.Errorf("%s lacks %s", op, lack)
			}
		}
	}
}

func TestSimplerStepsCanBeWrittenAndRead(t *testing.T) {
	for _, steps := range drawn() {
		for i, step := range steps[:min(len(steps), 100)] {
			for _, simpler := range slices.Concat(ops.Simpler(step), ops.Rewrites(step, steps[i/2])) {
				read, err := trace.Parse("simpler", []byte("pop\n"+simpler.String()))
				if err != nil || read.Steps[1].String() != simpler.String() {
					t.Fatalf("%q became %q: %v", step, simpler, err)
				}
			}
		}
	}
}

func TestTemplatesHaveConsecutiveKeysAndValidLines(t *testing.T) {
	var keys []int
	for _, op := range trace.Ops() {
		for key := range ops.Of(op).Templates {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for i, text := range ops.Templates() {
		if keys[i] != i+1 || len(keys) != len(ops.Templates()) {
			t.Fatalf("the keys are %v, want 1, 2, 3 and so on", keys)
		}
		template := capability.ParseForm(text)
		for number := 0; template.Number(template.Line(number)) == number; number++ {
			if _, err := trace.Parse("template", []byte(strings.Join(template.Line(number), " "))); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestCanJoin(t *testing.T) {
	for text, want := range map[string]bool{
		"add a\nadd b": true, "fail a fit\npop": true, "activate a\ndelete a": true, "event node\nevent node": true,
		"pop\npop": false, "update a label\ndelete a": false, "gate a\nadd b": false, "add-group g\nadd-group g": false,
	} {
		tr, err := trace.Parse("pair", []byte(text))
		if err != nil || ops.CanJoin(tr.Steps[:1], tr.Steps[1], 0) != want || ops.CanJoin(tr.Steps[1:], tr.Steps[0], 0) != want {
			t.Errorf("%q: want %t (%v)", text, want, err)
		}
	}
}

func TestOnlyAWriteAndARequeueOverlapOnOnePod(t *testing.T) {
	for text, want := range map[string]bool{
		"fail a fit\nupdate a label": true, "delete a\nbind a error": true,
		"fail a fit nominate\nupdate a label": false,
		"bind a\ndelete a":                    false, "bind a error\nupdate a label": false, "done a\ndelete a": false, "update a label\ndelete a": false,
	} {
		tr, err := trace.Parse("pair", []byte(text))
		if err != nil || ops.CanJoin(tr.Steps[:1], tr.Steps[1], capability.LateFailures) != want || ops.CanJoin(tr.Steps[:1], tr.Steps[1], 0) {
			t.Errorf("%q: want %t with LateFailures, and false without (%v)", text, want, err)
		}
	}
}

func TestResolveExplainsWhatATargetLacks(t *testing.T) {
	stepper := capability.Info{Capabilities: capability.CustomStepping | capability.Updates, Custom: everything.Custom}
	for text, want := range map[string]string{
		"do resync q2":        "",
		"do resink q2":        `did you mean "resync"`,
		"do resync q3":        `accepts resync q1|q2, not "resync q3"`,
		"update a priority=1": "MutablePriority",
		"activate a":          "target.Activator",
	} {
		tr, err := trace.Parse("test", []byte(text))
		if _, lack := ops.Resolve(stepper, tr, nil); err != nil || !strings.Contains(lack, want) || want == "" && lack != "" {
			t.Errorf("%s: got %q, want %q (%v)", text, lack, want, err)
		}
	}
}
