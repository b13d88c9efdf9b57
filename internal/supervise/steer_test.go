package supervise

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/selfcheck/faulty"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
)

// refusesActivation has a fault that ends every trace with an activation.
type refusesActivation struct{ faulty.Sound }

func (refusesActivation) Activate(*v1.Pod) error { return errors.New("no") }

func init() {
	userTests["TestLoud"] = func(t *testing.T) {
		props.Check(t, faulty.Wrap(func(q faulty.Sound) target.Queue { return refusesActivation{q} }), props.Known("crash/error:other"))
	}
}

func exploreLoud(t *testing.T, plan Plan) report.Report {
	tgt := userPackage{tests: "TestLoud", flags: session.Options{NoCorpus: true}}.mustOpen(t.Context(), t)
	r, err := tgt.Report(tgt.Explore(t.Context(), plan))
	if err != nil || r.Verdict != report.Pass {
		t.Fatal(err, r.Text(true))
	}
	r.Shard = plan.Shard
	return r
}

func TestALoudFaultIsSteeredAroundAlikeInEveryShard(t *testing.T) {
	const count = 6
	plan := planOf(count * 100)
	var shards []report.Report
	for block := range count {
		plan.Shard = report.Shard{Index: block, Count: count}
		r := exploreLoud(t, plan)
		if few := r.EndedEarly < 25; few != steered(block) {
			t.Errorf("%d traces of block %d ended early", r.EndedEarly, block)
		}
		shards = append(shards, r)
	}
	merged, err := report.Merge(shards)
	if err != nil {
		t.Fatal(err)
	}
	plan.Shard, plan.Jobs = report.Shard{Count: 1}, 2
	whole := exploreLoud(t, plan)
	if diff := cmp.Diff(whole.Coverage, merged[0].Coverage); diff != "" || whole.Steps != merged[0].Steps {
		t.Errorf("the shards took %d steps, and the whole %d\n%s", merged[0].Steps, whole.Steps, diff)
	}
}
