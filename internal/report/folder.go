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

// Unaccepted ends the name of a trace that is saved among known findings. It is no known finding until a person renames it.
const Unaccepted = ".new"

// Folder saves the traces of one target. It changes no file that it did not write itself,
// so it loses neither an input, nor a finding of another run or another test.
type Folder struct {
	// OnlyNew leaves out the known findings.
	OnlyNew bool

	dir, target string
	// holdsKnown says that the run's known findings are read from here.
	holdsKnown bool
	// saved holds the file of each finding by its key.
	saved map[int]savedFile
}

type savedFile struct {
	path, text string
	// ours says that the file was not there before.
	ours bool
}

// NewFolder returns the folder at dir for a target whose known findings are under some other paths.
func NewFolder(dir, target string, known []string) *Folder {
	return &Folder{dir: dir, target: target, saved: map[int]savedFile{}, holdsKnown: slices.ContainsFunc(known, func(k string) bool { return Within(dir, k) })}
}

// Within reports whether a path, which need not exist, is a folder or lies under it.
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

// Check fails if the folder is there, and cannot be written to.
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

// Save brings the folder up to date with all the findings of a run, and notes in each finding where it is.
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

// save returns the file that has the finding, which is an earlier one if that has just the same text.
func (d *Folder) save(f *Finding, old savedFile) (savedFile, error) {
	text := f.Trace + comment(f.Message) + comment("found on "+d.target) + Plain(Remarks{Where: f.Where, Rate: f.Rate, Flags: f.Flags}.String())
	if text == old.text {
		return old, nil
	}
	for number := 1; ; number++ {
		path := d.path(f.ID, number)
		there, err := os.ReadFile(path)
		switch {
		case d.holdsKnown && exists(strings.TrimSuffix(path, Unaccepted)): // Accepting this file would overwrite that entry.
		case errors.Is(err, fs.ErrNotExist) || path == old.path && old.ours:
			if twin := d.twin(f.ID, number+1, text); twin != "" {
				return savedFile{twin, text, false}, nil
			}
			return savedFile{path, text, true}, cmp.Or(write(path, []byte(text)), saveEvidence(f.Evidence, evidenceDir(path)))
		case err != nil:
			return old, err
		case string(there) == text:
			return savedFile{path, text, false}, nil
		}
	}
}

// twin returns a file from some number on that already has a text, or "".
func (d *Folder) twin(id string, number int, text string) string {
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
		name += Unaccepted
	}
	return filepath.Join(d.dir, name)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func comment(text string) string { return "# " + strings.ReplaceAll(Plain(text), "\n", "\n# ") + "\n" }

func evidenceDir(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, Unaccepted), ".trace") + ".evidence"
}

// saveEvidence replaces a folder whole, since its script takes every manifest that it finds there.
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
