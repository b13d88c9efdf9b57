package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/queueconform/queueconform/internal/usertext"
)

// Read reads the reports in a JSON file, or in every report.json under a folder.
func Read(root string) ([]Report, error) { return ReadShards([]string{root}, "") }

// ReadShards reads the reports to merge into the folder out. It ignores the output of an earlier merge in that folder, which it
// recognizes as an unsharded report of a target that has other reports too.
func ReadShards(roots []string, out string) (shards []Report, err error) {
	var inOut []Report
	output, _ := os.Stat(filepath.Join(out, jsonFile))
	for _, root := range roots {
		paths, err := usertext.FindFiles(root, jsonFile)
		if err != nil {
			return nil, err
		}
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s holds no report", root)
		}
		for _, path := range paths {
			reports, err := readFile(path)
			if err != nil {
				return nil, err
			}
			info, _ := os.Stat(path)
			if os.SameFile(info, output) && slices.ContainsFunc(reports, func(r Report) bool { return r.Shard.Count > 1 }) {
				return nil, fmt.Errorf("the merged report would overwrite the shard in %s; give another folder to --out", path)
			}
			if path != root && os.SameFile(info, output) {
				inOut = append(inOut, reports...)
			} else {
				shards = append(shards, reports...)
			}
		}
	}
	return append(shards, slices.DeleteFunc(inOut, func(r Report) bool {
		return r.Shard.Count == 1 && slices.ContainsFunc(shards, func(other Report) bool { return other.Target == r.Target })
	})...), nil
}

func readFile(path string) ([]Report, error) {
	text, err := usertext.ReadText(path)
	if err != nil {
		return nil, err
	}
	reports, err := decode(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is not a JSON report of conform: %w", path, err)
	case len(reports) == 0:
		return nil, fmt.Errorf("%s holds no report", path)
	}
	return reports, nil
}

func decode(data []byte) (reports []Report, err error) {
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var r Report
		switch err := decoder.Decode(&r); {
		case errors.Is(err, io.EOF):
			return reports, nil
		case err != nil:
			return nil, err
		case r.Version != Version:
			return nil, fmt.Errorf("its format is version %d, but this release reads version %d", r.Version, Version)
		case r.Target == "" || r.Shard.Count == 0:
			return nil, errors.New("the field target or shard is missing")
		}
		reports = append(reports, r)
	}
}
