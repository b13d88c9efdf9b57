package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

const jsonFile = "report.json"

var unsafeInName = regexp.MustCompile(`[^\w@.+-]+`)

// FileName turns the name of a target, or the id of a finding, into one that every file system takes.
func FileName(name string) string {
	return cmp.Or(strings.Trim(unsafeInName.ReplaceAllString(name, "_"), "._"), "package")
}

// write replaces a file whole, or not at all.
func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(path, data, 0o644)
}

// SaveTraces writes the trace of each finding that is not fixed into a folder, and notes where.
func (r *Report) SaveTraces(dir string) error {
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Status == Fixed {
			continue
		}
		path := filepath.Join(dir, traceName(f.ID, f.Variant))
		comment := "# " + strings.ReplaceAll(Plain(f.Message), "\n", "\n# ") + "\n"
		if f.Needs != nil {
			comment += Plain(f.Needs.String())
		}
		if err := write(path, []byte(f.Trace+comment)); err != nil {
			return fmt.Errorf("saving %s: %w", f.ID, err)
		}
		f.File = path
		if err := f.saveEvidence(); err != nil {
			return fmt.Errorf("saving the evidence of %s: %w", f.ID, err)
		}
	}
	return nil
}

// saveEvidence replaces a folder beside the trace whole, since its script takes every manifest that it finds there.
func (f *Finding) saveEvidence() error {
	if len(f.Evidence) == 0 {
		return nil
	}
	f.EvidenceDir = strings.TrimSuffix(f.File, ".trace") + ".evidence"
	errs := []error{os.RemoveAll(f.EvidenceDir)}
	for name, text := range f.Evidence {
		errs = append(errs, write(filepath.Join(f.EvidenceDir, FileName(name)), []byte(text)))
	}
	return cmp.Or(errs...)
}

// Save writes a folder of traces for each target, and the reports of all in every format.
func Save(dir string, reports []Report) error {
	var errs []error
	for i := range reports {
		errs = append(errs, reports[i].SaveTraces(filepath.Join(dir, FileName(reports[i].Target))))
	}
	for name, render := range map[string]func([]Report) ([]byte, error){
		jsonFile:      JSON,
		"junit.xml":   junit,
		"report.html": page,
	} {
		data, err := render(reports)
		if err == nil {
			err = write(filepath.Join(dir, name), data)
		}
		errs = append(errs, err)
	}
	return cmp.Or(append(errs, write(filepath.Join(dir, "summary.md"), markdown(reports)))...)
}

// JSON returns one line for each report.
func JSON(reports []Report) ([]byte, error) {
	var b bytes.Buffer
	for _, r := range reports {
		if err := json.NewEncoder(&b).Encode(r); err != nil {
			return nil, err
		}
	}
	return b.Bytes(), nil
}
