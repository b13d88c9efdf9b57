package config_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/queueconform/queueconform/internal/config"
	_ "github.com/queueconform/queueconform/internal/selfcheck/seeded"
	"github.com/queueconform/queueconform/trace"
)

const header = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"

func settings(t *testing.T, text string, pairs ...string) (map[string]string, string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return config.Settings(path, pairs)
}

func TestForms(t *testing.T) {
	const plain = header + "podMaxBackoffSeconds: 20 # raised\nprofiles:\n- schedulerName: x\n"
	for name, text := range map[string]string{
		"YAML":      plain,
		"documents": "---\n# nothing\n---\nkind: Namespace\n---\n" + plain + "---\n",
		"Windows":   "\ufeff" + strings.ReplaceAll("kind: Namespace\n---\n"+plain, "\n", "\r\n"),
		"JSON":      `{"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration", "podMaxBackoffSeconds": 20}`,
	} {
		got, note, err := settings(t, text)
		if err != nil || !maps.Equal(got, map[string]string{"max-backoff": "20s"}) || !strings.Contains(note, "used podMaxBackoffSeconds=20") {
			t.Errorf("%s: got %v, %q, %v", name, got, note, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "no document has the kind",
		"kind: ConfigMap":                      `["ConfigMap"]`,
		"just words":                           "not an object",
		"a: [":                                 "document 1",
		"kind: KubeSchedulerConfiguration":     "apiVersion",
		header + "---\n" + header:              "two documents",
		header + "podMaxBackoffSeconds: 10s":   `podMaxBackoffSeconds must be a whole number of seconds, not "10s"`,
		header + "podMaxBackoffSeconds: -1":    "not -1",
		header + "podMaxBackofSeconds: 5":      `did you mean "podMaxBackoffSeconds"?`,
		header + "podInitialBackoffSeconds: 0": "must be more than 0",
		header + "podInitialBackoffSeconds: 9\npodMaxBackoffSeconds: 3": "is less than",
	} {
		if _, _, err := settings(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSetBeatsTheFileKeyByKey(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		text, want := header, map[string]string{}
		var pairs []string
		for _, s := range []struct {
			key, field string
			// The first value is the default, which must beat the file like any other.
			seconds []int
		}{
			{"initial-backoff", "podInitialBackoffSeconds", []int{1, 2, 3}},
			{"max-backoff", "podMaxBackoffSeconds", []int{10, 4, 60}},
		} {
			if rapid.Bool().Draw(rt, "in the file") {
				n := rapid.SampledFrom(s.seconds).Draw(rt, s.field)
				text, want[s.key] = text+fmt.Sprintf("%s: %d\n", s.field, n), fmt.Sprint(n, "s")
			}
			if rapid.Bool().Draw(rt, "in a flag") {
				want[s.key] = fmt.Sprint(rapid.SampledFrom(s.seconds).Draw(rt, s.key), "s")
				pairs = append(pairs, s.key+"="+want[s.key])
			}
		}
		if got, _, err := settings(t, text, pairs...); err != nil || !maps.Equal(got, want) {
			rt.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestFeatureGates(t *testing.T) {
	got, err := config.FeatureGates([]string{"A=true, B = false,", "A=false"})
	if err != nil || !maps.Equal(got, trace.Features{"A": false, "B": false}) {
		t.Errorf("got %v, %v", got, err)
	}
}
