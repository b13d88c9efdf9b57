package session

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/usertext"
	"github.com/queueconform/queueconform/trace"
)

// File is a trace with the path of its file, and the remarks that were saved in that file.
type File struct {
	Path  string
	Trace trace.Trace
	report.Remarks
}

// Load reads one trace file, or every .trace file under a folder. It leaves out the subfolders named in skip.
func Load(root string, skip ...string) ([]File, error) {
	paths, err := usertext.FindFiles(root, "*.trace", skip...)
	if err != nil {
		return nil, err
	}
	loaded := make([]File, len(paths))
	for i, path := range paths {
		if loaded[i], err = load(path); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

// LoadKnown reads one target's known findings: the files directly in dir, and the files under each subfolder for which owns
// returns true. It also returns the other subfolders that hold traces.
func LoadKnown(dir string, owns func(subfolder string) bool) (known []File, otherFolders []string, err error) {
	entries, _ := os.ReadDir(dir) // Load, below, reports any error, and also handles a dir that is a single file.
	for _, entry := range entries {
		if traces, _ := usertext.FindFiles(filepath.Join(dir, entry.Name(), "."), "*.trace"); len(traces) > 0 && traces[0] != filepath.Join(dir, entry.Name()) && !owns(entry.Name()) {
			otherFolders = append(otherFolders, entry.Name())
		}
	}
	known, err = Load(dir, otherFolders...)
	return known, otherFolders, err
}

func load(path string) (File, error) {
	t, err := trace.ReadFile(path)
	if err != nil || t.Finding == "" {
		return File{Path: path, Trace: t}, err
	}
	text, err := usertext.ReadText(path)
	if err != nil {
		return File{}, err
	}
	remarks, err := report.ParseRemarks(string(text))
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return File{path, t, remarks}, nil
}

// CheckFile rejects two typos that a replay would silently ignore: a custom step that the target does not define, and an expect
// line about a pod that no step adds.
func (s *Session) CheckFile(file File) error {
	custom := s.info.Custom
	for _, step := range file.Trace.Steps {
		if step.Op == trace.Do && s.info.Capabilities.Has(capability.CustomStepping) && custom.Find(step.Words) < 0 {
			return fmt.Errorf("%s:%d: %s", file.Path, step.Line, custom.Lacks(step.Words))
		}
	}
	// A saved finding is exempt, because the shrinker may have removed the step that adds the pod.
	if line, pod := unknownPodIn(file.Trace); pod != "" && file.Trace.Finding == "" {
		return fmt.Errorf("%s:%d: expect names the pod %q, which no step of the trace adds", file.Path, line, pod)
	}
	return nil
}

// unknownPodIn returns the first pod that an expect line names and no step adds, or "".
func unknownPodIn(t trace.Trace) (line int, pod string) {
	var added []string
	for _, step := range t.Steps {
		if (step.Op == trace.Add || step.Op == trace.Update) && !slices.Contains(added, step.Pod) {
			added = append(added, step.Pod)
		}
		added = append(added, step.Words...) // Any word of a custom step may name a pod.
	}
	for _, step := range t.Steps {
		for _, expectation := range step.Expectations {
			if expectation.Subject == trace.PodPlace && !slices.Contains(added, expectation.Name) {
				return step.Line, expectation.Name
			}
		}
	}
	return 0, ""
}
