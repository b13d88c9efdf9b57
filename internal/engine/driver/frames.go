package driver

import "github.com/queueconform/queueconform/internal/engine/finding"

// A window holds at most so many frames, with at most so many pods in all.
const mostFrames, mostPods = 200, 10_000

// frames keeps a window of frames before each violation, and before the end.
type frames struct {
	kept, window []finding.Frame
	pods         int
}

func (f *frames) add(frame finding.Frame) {
	f.window, f.pods = append(f.window, frame), f.pods+len(frame.Pods)
	for len(f.window) > mostFrames || f.pods > mostPods && len(f.window) > 1 {
		oldest := f.window[0]
		f.window[1].Omitted = oldest.Omitted + len(oldest.Steps)
		f.window, f.pods = f.window[1:], f.pods-len(oldest.Pods)
	}
	if len(frame.Broke) > 0 {
		f.kept, f.window, f.pods = f.all(), nil, 0
	}
}

func (f *frames) all() []finding.Frame { return append(f.kept, f.window...) }
