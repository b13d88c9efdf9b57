package run

import (
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/trace"
)

// The limits of a window: the number of frames, and the number of pods summed over those frames.
const maxFrames, maxPods = 200, 10_000

// frames collects the state after each step, for reports. To bound memory in a long trace, it keeps only a window of the latest
// frames before each violation and before the end of the trace.
type frames struct {
	kept   []check.Frame
	window []pendingFrame
	pods   int
	// omitted counts the steps whose frames were dropped since the last frame in kept.
	omitted int
}

// pendingFrame holds the data for a [check.Frame]. Formatting is expensive, so it is put off until the frame is known to be kept.
type pendingFrame struct {
	check.Snapshot
	steps []trace.Step
	turns []interleave.Turn
	drain bool
	broke []string
}

func (f *frames) add(m pendingFrame) {
	f.window, f.pods = append(f.window, m), f.pods+m.Len()
	for len(f.window) > maxFrames || f.pods > maxPods && len(f.window) > 1 {
		f.omitted, f.pods = f.omitted+len(f.window[0].steps), f.pods-f.window[0].Len()
		f.window[0] = pendingFrame{}
		f.window = f.window[1:]
	}
	if len(m.broke) > 0 {
		f.keep()
	}
}

// keep formats the frames in the window, moves them to kept, and returns all the kept frames.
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
