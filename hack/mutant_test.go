package main

import (
	"go/parser"
	"go/token"
	"testing"
)

func TestEveryMutantStillApplies(t *testing.T) {
	const root = ".."
	all, err := Load(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range all {
		source, err := m.Apply(root)
		if err == nil {
			_, err = parser.ParseFile(token.NewFileSet(), m.Name, source, 0)
		}
		if err != nil {
			t.Error(err)
		}
	}
}
