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

// File is a trace, where it came from, and what was saved with it.
type File struct {
	Path  string
	Trace trace.Trace
	report.Remarks
}

// Load reads a trace file, or every .trace file under a folder but those in the subfolders named by skip.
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

// LoadKnown reads the known findings of one target: the files in a folder itself, and those under
// the subfolders that the target owns. It also returns the subfolders that it passed over.
func LoadKnown(dir string, owns func(subfolder string) bool) (known []File, foreign []string, err error) {
	entries, _ := os.ReadDir(dir) // Load reports an error, and takes a single file too.
	for _, entry := range entries {
		if traces, _ := usertext.FindFiles(filepath.Join(dir, entry.Name(), "."), "*.trace"); len(traces) > 0 && traces[0] != filepath.Join(dir, entry.Name()) && !owns(entry.Name()) {
			foreign = append(foreign, entry.Name())
		}
	}
	known, err = Load(dir, foreign...)
	return known, foreign, err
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

// Vet refuses a file with a slip of the pen that a run would pass over: a step that
// the target does not define among those that it does, or a claim about a pod that no step names.
func (s *Session) Vet(file File) error {
	own := s.info.Custom
	for _, step := range file.Trace.Steps {
		if step.Op == trace.Do && s.info.Capabilities.Has(capability.CustomStepping) && own.Find(step.Words) < 0 {
			return fmt.Errorf("%s:%d: %s", file.Path, step.Line, own.Lacks(step.Words))
		}
	}
	// A saved finding is the suite's own work, and the shrinker may have dropped the pod's steps.
	if line, pod := strangerIn(file.Trace); pod != "" && file.Trace.Finding == "" {
		return fmt.Errorf("%s:%d: expect names the pod %q, which no step of the trace adds", file.Path, line, pod)
	}
	return nil
}

// strangerIn returns a pod whose place an expect line claims, and that no step adds.
func strangerIn(t trace.Trace) (line int, pod string) {
	var added []string
	for _, step := range t.Steps {
		if (step.Op == trace.Add || step.Op == trace.Update) && !slices.Contains(added, step.Pod) {
			added = append(added, step.Pod)
		}
	}
	for _, step := range t.Steps {
		for _, claim := range step.Expectations {
			if claim.Subject == trace.PodPlace && !slices.Contains(added, claim.Name) {
				return step.Line, claim.Name
			}
		}
	}
	return 0, ""
}
