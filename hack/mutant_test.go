package main

import (
	"go/parser"
	"go/token"
	"os"
	"testing"
	"testing/fstest"
)

func TestEveryMutantStillApplies(t *testing.T) {
	const root = ".."
	all, err := loadMutants(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range all {
		source, err := m.apply(root)
		if err == nil {
			_, err = parser.ParseFile(token.NewFileSet(), m.name, source, 0)
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func TestAMutantAppliesInACloneWithCRLF(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{
		"corpus/mutants/a.txt": {Data: []byte("mutant one q.go\r\n-a\r\n-b\r\n+c\r\n\r\nmutant two q.go\r\n-b\r\n+d\r\n")},
		"impl/q.go":            {Data: []byte("\ta\r\n\tb\r\n")},
	}); err != nil {
		t.Fatal(err)
	}
	all, err := loadMutants(root)
	if err != nil || len(all) != 2 {
		t.Fatalf("got %v, %v", all, err)
	}
	if got, err := all[0].apply(root); got != "c\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
