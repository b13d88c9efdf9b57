package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// folderFor creates a working folder that switches on the mutant with the given number. Number 0 switches on no mutant.
func folderFor(scratch string, number int) (string, error) {
	dir, err := os.MkdirTemp(scratch, "run")
	if err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, mechanicalSwitchFile), []byte(strconv.Itoa(number)), 0o644)
}

// reachedIn returns the numbers of the mutants whose statements were executed by the unmutated processes that ran in dir.
func reachedIn(dir string) (map[int]bool, error) {
	text, err := os.ReadFile(filepath.Join(dir, reachFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	reached := map[int]bool{}
	for word := range strings.FieldsSeq(string(text)) {
		number, bad := strconv.Atoi(word)
		reached[number], err = true, errors.Join(err, bad)
	}
	return reached, err
}
