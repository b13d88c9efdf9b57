package run

import (
	"fmt"
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

func addStep(i int) trace.Step { return trace.Step{Op: trace.Add, Pod: fmt.Sprint("p", i)} }

func TestFramesKeepAWindowBeforeEachViolationAndBeforeTheEnd(t *testing.T) {
	const violationAt, steps = maxFrames + 50, 2*maxFrames + 80
	var f frames
	for i := 1; i <= steps; i++ {
		frame := pendingFrame{steps: []trace.Step{addStep(i)}}
		if i == violationAt {
			frame.broke = []string{gaugeID}
		}
		f.add(frame)
	}
	kept, step := f.keep(), 0
	if len(kept) != 2*maxFrames {
		t.Fatalf("kept %d frames", len(kept))
	}
	for i, frame := range kept {
		step += frame.Omitted + 1
		if frame.Omitted != map[int]int{0: 50, maxFrames: 30}[i] || frame.Steps[0] != addStep(step).String() || (frame.Broke != nil) != (step == violationAt) {
			t.Fatalf("frame %d, which should be step %d, is %+v", i, step, frame)
		}
	}
}

func TestOmittedCountsEveryStepOfADroppedBatch(t *testing.T) {
	var f frames
	for range maxFrames + 2 {
		f.add(pendingFrame{steps: []trace.Step{addStep(1), addStep(2), addStep(3)}})
	}
	if first := f.keep()[0]; first.Omitted != 6 || len(first.Steps) != 3 {
		t.Errorf("the first frame is %+v", first)
	}
}

func TestFramesWithManyPodsGetAShorterWindow(t *testing.T) {
	const pods = 100
	m := capability.ContractModel(parse(t, "add a"), model.Traits{})
	for i := range pods {
		m.Play(addStep(i))
	}
	snapshot := check.NewChecker(m, 0, true).Snapshot()
	var f frames
	for i := range maxFrames {
		f.add(pendingFrame{Snapshot: snapshot, steps: []trace.Step{addStep(i)}})
	}
	if kept := f.keep(); len(kept) != maxPods/pods || kept[0].Omitted != maxFrames-len(kept) || len(kept[0].Pods) != pods {
		t.Errorf("kept %d frames; the first omits %d steps and has %d pods", len(kept), kept[0].Omitted, len(kept[0].Pods))
	}
}

func TestFramesShowTheDrainAndOnlyTheFirstViolationOfAnID(t *testing.T) {
	r := newRecord(t, "add a")
	for range 2 {
		r.step(check.Violation{ID: gaugeID})
		r.addFrame(check.Snapshot{})
	}
	got := r.result(check.Tally{}, false).Frames
	if len(got) != 2 || got[0].Drain || !slices.Equal(got[0].Broke, []string{gaugeID}) || !got[1].Drain || got[1].Broke != nil {
		t.Errorf("got %+v", got)
	}
}
