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

// FileName turns a target's name or a finding's id into a name that is valid on every file system.
func FileName(name string) string {
	return cmp.Or(strings.Trim(unsafeInName.ReplaceAllString(name, "_"), "._"), "package")
}

// write replaces a file, atomically where the system allows it, and creates its folder if needed.
func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(path, data, 0o644)
}

// formats maps the name of each report file to the function that renders it.
var formats = map[string]func([]Report) ([]byte, error){
	jsonFile: JSON, "junit.xml": junit, "report.html": page,
	//nolint:unparam // The other formats can fail.
	"summary.md": func(reports []Report) ([]byte, error) { return markdown(reports), nil },
}

// Remove deletes the report files in a folder, so that nobody mistakes them for the result of a later run.
func Remove(dir string) error {
	var errs []error
	for name := range formats {
		if err := os.Remove(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return cmp.Or(errs...)
}

// Save writes the reports of all targets in every format. If one file cannot be written, it removes them all.
func Save(dir string, reports []Report) error {
	for name, render := range formats {
		data, err := render(reports)
		if err == nil {
			err = write(filepath.Join(dir, name), data)
		}
		if err != nil {
			_ = Remove(dir) // The error from writing is the more useful one.
			return err
		}
	}
	return nil
}

// JSON encodes each report as one line of JSON.
func JSON(reports []Report) ([]byte, error) {
	var b bytes.Buffer
	for _, r := range reports {
		if err := json.NewEncoder(&b).Encode(r); err != nil {
			return nil, err
		}
	}
	return b.Bytes(), nil
}
