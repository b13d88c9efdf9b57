package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// unacceptedSuffix is added to a trace that is saved in a folder of known findings. The user accepts the finding by removing it.
const unacceptedSuffix = ".new"

// Folder saves the traces of one target's findings. It changes only files that it wrote itself, so it never overwrites an input
// or a finding of another run.
type Folder struct {
	// OnlyNew, if set, stops known findings from being saved.
	OnlyNew bool

	dir, target string
	// holdsKnown is true if the run also reads its known findings from this folder.
	holdsKnown bool
	// saved maps each finding's Serial to its file.
	saved map[int]savedFile
}

type savedFile struct {
	path, text string
	// ours is true if this Folder created the file, and so may replace or delete it.
	ours bool
}

// NewFolder returns a Folder that saves a target's traces in dir. known lists the folders that known findings are read from.
func NewFolder(dir, target string, known []string) *Folder {
	return &Folder{dir: dir, target: target, saved: map[int]savedFile{}, holdsKnown: slices.ContainsFunc(known, func(k string) bool { return Within(dir, k) })}
}

// Within reports whether path is the given folder or is inside it. The path need not exist.
func Within(path, folder string) bool {
	want, err := os.Stat(folder)
	path, absErr := filepath.Abs(path)
	for ; err == nil && absErr == nil; path = filepath.Dir(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		if info, err := os.Stat(path); err == nil && os.SameFile(info, want) {
			return true
		}
		if path == filepath.Dir(path) {
			break
		}
	}
	return false
}

// Check returns an error if the folder exists and is not writable.
func (d *Folder) Check() error {
	file, err := os.CreateTemp(d.dir, "probe")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// Save makes the folder match the run's current findings, and sets File and EvidenceDir in each finding that it saves.
func (d *Folder) Save(findings []Finding) error {
	var errs []error
	stale := d.saved
	d.saved = map[int]savedFile{}
	for i := range findings {
		f := &findings[i]
		if f.Status == Fixed || f.Status == BaseOnly || f.Status == Known && (d.holdsKnown || d.OnlyNew) {
			continue
		}
		file, err := d.save(f, stale[f.Serial])
		if err != nil {
			errs = append(errs, fmt.Errorf("saving %s: %w", f.ID, err))
			file = stale[f.Serial]
		} else if f.File = file.path; len(f.Evidence) > 0 {
			f.EvidenceDir = evidenceDir(file.path)
		}
		if f.Serial != 0 {
			d.saved[f.Serial] = file
		}
	}
	for _, old := range stale {
		if old.ours && !slices.ContainsFunc(findings, func(f Finding) bool { return f.File == old.path || d.saved[f.Serial].path == old.path }) {
			errs = append(errs, os.Remove(old.path), os.RemoveAll(evidenceDir(old.path)))
		}
	}
	return cmp.Or(errs...)
}

// save writes one finding and returns its file. If an existing file has exactly the same text, it returns that file instead.
func (d *Folder) save(f *Finding, old savedFile) (savedFile, error) {
	text := f.Trace + comment(f.Message) + comment("found on "+d.target) + Escape(Remarks{Where: f.Where, Rate: f.Rate, Flags: f.Flags}.String())
	if text == old.text {
		return old, nil
	}
	for number := 1; ; number++ {
		path := d.path(f.ID, number)
		there, err := os.ReadFile(path)
		switch {
		case d.holdsKnown && exists(strings.TrimSuffix(path, unacceptedSuffix)): // Accepting a file with this name would overwrite a known finding.
		case errors.Is(err, fs.ErrNotExist) || path == old.path && old.ours:
			if identical := d.identicalFile(f.ID, number+1, text); identical != "" {
				return savedFile{identical, text, false}, nil
			}
			return savedFile{path, text, true}, cmp.Or(write(path, []byte(text)), saveEvidence(f.Evidence, evidenceDir(path)))
		case err != nil:
			return old, err
		case string(there) == text:
			return savedFile{path, text, false}, nil
		}
	}
}

// identicalFile looks for an id's file that has the given text, starting at the given file number. It returns "" if there is none.
func (d *Folder) identicalFile(id string, number int, text string) string {
	for ; ; number++ {
		there, err := os.ReadFile(d.path(id, number))
		if err != nil {
			return ""
		}
		if bytes.Equal(there, []byte(text)) {
			return d.path(id, number)
		}
	}
}

func (d *Folder) path(id string, number int) string {
	name := FileName(id)
	if number > 1 {
		name = fmt.Sprintf("%s.%d", name, number)
	}
	if name += ".trace"; d.holdsKnown {
		name += unacceptedSuffix
	}
	return filepath.Join(d.dir, name)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func comment(text string) string { return "# " + strings.ReplaceAll(Escape(text), "\n", "\n# ") + "\n" }

func evidenceDir(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, unacceptedSuffix), ".trace") + ".evidence"
}

// saveEvidence replaces the whole folder, since the script there applies every manifest that it finds.
func saveEvidence(evidence map[string]string, dir string) error {
	if len(evidence) == 0 {
		return nil
	}
	errs := []error{os.RemoveAll(dir)}
	for name, text := range evidence {
		errs = append(errs, write(filepath.Join(dir, FileName(name)), []byte(text)))
	}
	return cmp.Or(errs...)
}
