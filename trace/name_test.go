package trace_test

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/trace"
)

func TestParsingOfNamespacesAndOfStepsWithSeveralPods(t *testing.T) {
	for text, want := range map[string]string{
		"add default/a group=g":             "add a group=g",
		"Add Other/A group=other/g":         "add other/a group=other/g",
		"expect default/a active":           "expect a active",
		"activate a other/b c":              "activate a other/b c",
		"activate a b and pop":              "activate a b|and pop",
		"add other/a    other/a: active":    "add other/a",
		"event node except=a by=fit only=b": "event node only=b by=fit except=a",
	} {
		tr, err := trace.Parse("test", []byte(text))
		var lines []string
		for _, step := range tr.Steps {
			lines = append(lines, step.String())
		}
		if got := strings.Join(lines, "|"); err != nil || got != want {
			t.Errorf("%s: got %q, want %q (%v)", text, got, want, err)
		}
	}
	for text, want := range map[string]string{
		"add other/a group=g":        "write other/g",
		"add-group g parent=other/p": "write p",
		"add a/b/c":                  "cannot name a pod",
		"assume a other/n1":          "cannot name a node",
		"event node by=fit":          "by= needs only=",
		"event label":                "unknown event",
	} {
		if _, err := trace.Parse("test", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
