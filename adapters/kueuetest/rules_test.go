package kueuetest

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/queueconform/queueconform/target"
)

var update = flag.Bool("update", false, "rewrite rules.json")

// conform reads rules.json to list and document the rules, since it cannot import this package.
func TestRulesJSONListsTheRules(t *testing.T) {
	var infos []target.RuleInfo
	for _, rule := range rules {
		infos = append(infos, rule.RuleInfo)
	}
	want, err := json.MarshalIndent(infos, "", "  ")
	ok(t, err)
	if *update {
		ok(t, os.WriteFile("rules.json", append(want, '\n'), 0o644))
	}
	got, err := os.ReadFile("rules.json")
	ok(t, err)
	if string(bytes.TrimSpace(got)) != string(want) {
		t.Error("rules.json is out of date; run this test with -update, and then go test . -update in the root folder")
	}
}
