package test_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// flagsIn returns the flags in a command's help, as in "-v", "--verbose" and "--out VALUE".
func flagsIn(help string) (flags []string) {
	for _, match := range regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S)?`).FindAllStringSubmatch(help, -1) {
		short, long, takesValue := match[1], match[2], match[3] != ""
		if takesValue {
			long += " VALUE"
		}
		flags = append(flags, long)
		if short != "" {
			flags = append(flags, short)
		}
	}
	return flags
}

func TestEveryCommandKeepsItsFlags(t *testing.T) {
	for _, path := range glob(t, "testdata/help/*.txt") {
		command := strings.TrimSuffix(filepath.Base(path), ".txt")
		then, now := flagsIn(read(t, path)), flagsIn(conform.exits(t, 0, command, "--help"))
		if len(then) == 0 {
			t.Errorf("%s lists no flags", path)
		}
		for _, flag := range then {
			if !slices.Contains(now, flag) {
				t.Errorf("conform %s has lost %s", command, flag)
			}
		}
	}
}

func TestCommandLinesKeepTheirExitStatus(t *testing.T) {
	for line, status := range map[string]int{
		"help":     0,
		"help run": 0,
		"rules -v": 0,
		"run --seed 1 --traces 10 --jobs 1 --no-corpus --all-features --set max-backoff=5s,initial-backoff=2s --out OUT": 0,
		"run impl --seed 1 --traces 10 --time 1m --feature-gates GenericWorkload=true --out OUT":                         0,
		"replay impl testdata/known":                                0,
		"replay impl testdata/unmet.trace":                          1,
		"shrink impl testdata/unmet.trace --out OUT":                1,
		"merge testdata/reports/passing.json --out OUT":             0,
		"merge testdata/reports/failing.json --out OUT":             1,
		"merge testdata/shards/0/report.json --out OUT":             2,
		"run --seed 1 --traces 1 --no-corpus --shard 1/2 --out OUT": 2,
		"replay impl testdata/absent.trace":                         2,
		"run --no-such-flag":                                        2,
		"no-such-command":                                           2,
		"":                                                          2,
	} {
		t.Run(line, func(t *testing.T) {
			args := strings.Fields(line)
			if i := slices.Index(args, "OUT"); i >= 0 {
				args[i] = t.TempDir()
			}
			conform.exits(t, status, args...)
		})
	}
}

// idsIn returns every rule name and every id in the output of conform rules --json.
func idsIn(t *testing.T, list string) (ids []string) {
	t.Helper()
	var rules []struct {
		Rule, Sentence string
		Symptoms       []string
	}
	if err := json.Unmarshal([]byte(list), &rules); err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules {
		if rule.Sentence == "" {
			t.Errorf("%q has no sentence", rule.Rule)
		}
		ids = append(ids, rule.Rule)
		for _, symptom := range rule.Symptoms {
			ids = append(ids, rule.Rule+":"+symptom)
		}
	}
	return ids
}

func TestRulesAndFindingsKeepTheirNames(t *testing.T) {
	now := idsIn(t, conform.exits(t, 0, "rules", "--json"))
	for _, id := range idsIn(t, read(t, "testdata/rules.json")) {
		if !slices.Contains(now, id) {
			t.Errorf("%s is missing", id)
		}
	}
}
