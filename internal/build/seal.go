package build

import (
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// sealFile lists the files of a cache entry as they were made, so that damage to one is noticed.
const sealFile = "seal.json"

type fingerprint struct {
	Size       int64
	CRC        uint32
	Executable bool
}

func fingerprintOf(dir, name string) (fingerprint, error) {
	file, err := os.DirFS(dir).Open(name)
	if err != nil {
		return fingerprint{}, err
	}
	info, err := file.Stat()
	if err != nil {
		return fingerprint{}, errors.Join(err, file.Close())
	}
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, file)
	return fingerprint{size, sum.Sum32(), info.Mode()&0o100 != 0}, errors.Join(err, file.Close())
}

func seal(dir string) error {
	prints := map[string]fingerprint{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			prints[name], err = fingerprintOf(dir, name)
		}
		return err
	})
	if err != nil {
		return err
	}
	text, err := json.Marshal(prints)
	if err != nil {
		return err
	}
	return files{sealFile: string(text)}.write(dir)
}

// isWhole reports whether a folder still holds all that was sealed in it.
func isWhole(dir string) bool {
	var prints map[string]fingerprint
	text, err := os.ReadFile(filepath.Join(dir, sealFile))
	if err != nil || json.Unmarshal(text, &prints) != nil {
		return false
	}
	for name, want := range prints {
		if got, err := fingerprintOf(dir, name); err != nil || got != want {
			return false
		}
	}
	return true
}
