package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

const header = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"

func settings(t *testing.T, text string, pairs ...string) (map[string]string, string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	got, notes, err := readSettings(path, pairs)
	return got, strings.Join(notes, "\n"), err
}

func indent(text string) string { return strings.ReplaceAll(text, "\n", "\n    ") }

func configMap(name, text string) string {
	return "kind: ConfigMap\nmetadata: {name: " + name + "}\ndata:\n  config.yaml: |\n    " + indent(text) + "\n"
}

func list(kind string, items ...string) string {
	text := "kind: " + kind + "\nitems:\n"
	for _, item := range items {
		text += "  - " + indent(item) + "\n"
	}
	return text
}

func TestAHugeConfigIsRefused(t *testing.T) {
	if _, _, err := settings(t, header+strings.Repeat(" ", 16<<20)); !strings.Contains(fmt.Sprint(err), "past the limit of 16 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestConfigFileFormats(t *testing.T) {
	const plain = header + "podMaxBackoffSeconds: 20 # raised\nprofiles:\n- schedulerName: x\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"YAML":                       plain,
		"documents":                  "---\n# nothing\n---\nkind: Namespace\n---\n" + plain + "---\n",
		"Windows":                    "\ufeff" + strings.ReplaceAll("kind: Namespace\n---\n"+plain, "\n", "\r\n"),
		"JSON":                       `{"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration", "podMaxBackoffSeconds": 20}`,
		"UTF-16":                     utf16,
		"ConfigMap":                  configMap("a", plain),
		"ConfigMap with other files": configMap("a", plain) + "  run.sh: 'echo {[ KubeSchedulerConfiguration'\n  size: '3'\n",
		"ConfigMap among documents":  "kind: Namespace\n---\n" + configMap("a", plain),
		"ConfigMap from Windows":     strings.ReplaceAll(configMap("a", plain), "\n", "\r\n"),
		"List":                       list("List", "kind: Secret", configMap("a", plain)),
		"List from the API":          list("ConfigMapList", strings.Replace(configMap("a", plain), "kind: ConfigMap\n", "", 1)),
		"beside a ConfigMap":         plain + "---\n" + configMap("a", header),
	} {
		got, note, err := settings(t, text)
		if err != nil || !maps.Equal(got, map[string]string{"initial-backoff": "1s", "max-backoff": "20s"}) || !strings.Contains(note, "used podMaxBackoffSeconds=20") {
			t.Errorf("%s: got %v, %q, %v", name, got, note, err)
		}
	}
}

func TestConfigErrors(t *testing.T) {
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
		list("List", configMap("a", header), configMap("b", header)):    `ConfigMap "a", key "config.yaml" and ConfigMap "b"`,
		configMap("a", header+"b: ["):                                   `ConfigMap "a", key "config.yaml": document 1`,
		configMap("a", header+"podMaxBackoffSeconds: -1"):               `ConfigMap "a", key "config.yaml": podMaxBackoffSeconds must`,
	} {
		if _, _, err := settings(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWhatKubeSchedulerWouldRefuseIsAcceptedWithAWarning(t *testing.T) {
	const twice = header + "podMaxBackoffSeconds: 5\npodMaxBackoffSeconds: 7\n"
	for _, c := range []struct{ text, backoffs, warning string }{
		{header + "podInitialBackoffSeconds: 20", "20s 10s", "podMaxBackoffSeconds (10) is less than podInitialBackoffSeconds (20)"},
		{header + "podMaxBackoffSeconds: 0", "1s 0s", "podMaxBackoffSeconds (0) is less than podInitialBackoffSeconds (1)"},
		{twice, "1s 7s", `"podMaxBackoffSeconds" already set`},
		{configMap("a", twice), "1s 7s", "already set"},
		{header + "profiles: [{schedulerName: a, schedulerName: b}]", "1s 10s", `"schedulerName" already set`},
		{`{"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration", "parallelism": 1, "parallelism": 2}`, "1s 10s", "already set"},
		{strings.Replace(header, "v1", "v1beta3", 1), "1s 10s", "v1beta3"},
		{header + "maxBackoffSeconds: 5", "1s 10s", `unknown field "maxBackoffSeconds"`},
		{header + "profiles: [{podMaxBackoffSeconds: 5}]", "1s 10s", "podMaxBackoffSeconds belongs at the top"},
		{"kind: Namespace\n---\n" + header, "1s 10s", "first document"},
		{"# A comment.\n---\n" + header + "podMaxBackoffSeconds:\nparallelism: 2\n---\na: 1\na: 2", "1s 10s", ""},
		{"kind: Namespace\n---\n" + configMap("a", header+"podInitialBackoffSeconds: 10"), "10s 10s", ""},
	} {
		got, notes, err := settings(t, c.text)
		_, warning, _ := strings.Cut(notes, "warning:")
		if err != nil || got["initial-backoff"]+" "+got["max-backoff"] != c.backoffs {
			t.Errorf("%q: got %v, %v; want %s", c.text, got, err, c.backoffs)
		}
		if !strings.Contains(warning, c.warning) || c.warning == "" && warning != "" {
			t.Errorf("%q: got the warning %q, want %q", c.text, warning, c.warning)
		}
	}
}

func TestSetOverridesTheConfigKeyByKey(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		text, want := header, map[string]string{"initial-backoff": "1s", "max-backoff": "10s"}
		var pairs []string
		for _, s := range []struct {
			key, field string
			// The first value is the default. Given with --set, it must override the file like any other value.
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
	for _, lists := range [][]string{
		{"A=true, B = false,", "A=false"},
		{"kube:A=true, kube : B=false", "kube:A=false"},
		{":A=false,B=false"},
	} {
		got, err := parseFeatureGates(lists)
		if err != nil || !maps.Equal(got, trace.Features{"A": false, "B": false}) {
			t.Errorf("%q: got %v, %v", lists, got, err)
		}
	}
	for gates, want := range map[string]string{
		"A":                  "A takes =true or =false",
		"A=x:y":              "A takes =true or =false",
		"wardle:A=true":      `unknown component "wardle"`,
		"kube:A=true,B=true": "every feature gate or before none",
		"kube:=true":         "names no feature gate",
	} {
		if _, err := parseFeatureGates([]string{gates}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", gates, err, want)
		}
	}
}

func init() { test.SeedRapid() }
