package run

import (
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/trace"
)

// A window holds at most so many frames, with at most so many pods in all.
const mostFrames, mostPods = 200, 10_000

// frames keeps a window of frames before each violation, and before the end.
type frames struct {
	kept   []check.Frame
	window []moment
	pods   int
	// omitted counts the steps that have left the window.
	omitted int
}

// moment is what a frame is made from.
type moment struct {
	check.Snapshot
	steps []trace.Step
	turns []interleave.Turn
	drain bool
	broke []string
}

func (f *frames) add(m moment) {
	f.window, f.pods = append(f.window, m), f.pods+m.Len()
	for len(f.window) > mostFrames || f.pods > mostPods && len(f.window) > 1 {
		f.omitted, f.pods = f.omitted+len(f.window[0].steps), f.pods-f.window[0].Len()
		f.window[0] = moment{}
		f.window = f.window[1:]
	}
	if len(m.broke) > 0 {
		f.keep()
	}
}

// keep spells out the window, and returns all the frames so far.
func (f *frames) keep() []check.Frame {
	for _, m := range f.window {
		frame := m.Frame()
		frame.Omitted, frame.Drain, frame.Broke = f.omitted, m.drain, m.broke
		for _, step := range m.steps {
			frame.Steps = append(frame.Steps, step.String())
		}
		frame.Turns = interleave.Story(m.turns)
		f.kept, f.omitted = append(f.kept, frame), 0
	}
	f.window, f.pods = nil, 0
	return f.kept
}
