package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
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

// formats holds what renders each file that sums up a run.
var formats = map[string]func([]Report) ([]byte, error){
	jsonFile: JSON, "junit.xml": junit, "report.html": page,
	//nolint:unparam // The other formats can fail.
	"summary.md": func(reports []Report) ([]byte, error) { return markdown(reports), nil },
}

// Withdraw removes the reports in a folder, so that none can be taken for the outcome of a later run.
func Withdraw(dir string) error {
	var errs []error
	for name := range formats {
		if err := os.Remove(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return cmp.Or(errs...)
}

// Save writes the reports of all targets in every format. If any cannot be written, it leaves none.
func Save(dir string, reports []Report) error {
	for name, render := range formats {
		data, err := render(reports)
		if err == nil {
			err = write(filepath.Join(dir, name), data)
		}
		if err != nil {
			_ = Withdraw(dir) // The first error says more.
			return err
		}
	}
	return nil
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
