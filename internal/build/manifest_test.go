package build

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/semver"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func named(t *testing.T, name string) *manifest {
	t.Helper()
	i := slices.IndexFunc(manifests(), func(m *manifest) bool { return m.Name == name })
	if i < 0 {
		t.Fatalf("there is no target %s", name)
	}
	return manifests()[i]
}

func TestEveryManifestIsComplete(t *testing.T) {
	for _, m := range manifests() {
		if m.Queue == "" || m.BuildTime == "" {
			t.Errorf("%s lacks queue or buildTime", m.Name)
		}
		if m.Module == "" {
			continue
		}
		if m.Project == "" || len(m.Minors) == 0 {
			t.Fatalf("%s lacks project or minors", m.Name)
		}
		if _, err := Parse(m.Name + "@" + m.Example); err != nil {
			t.Errorf("the example: %v", err)
		}
		previous := ""
		for _, r := range m.Minors {
			if semver.Compare(previous, r.From) >= 0 || semver.Compare(r.From, r.To) > 0 || r.To != semver.MajorMinor(r.To) {
				t.Errorf("%s: %s to %s is not a range of minor versions after %q", m.Name, r.From, r.To, previous)
			}
			previous = r.To
		}
		for _, hint := range m.MinorHints {
			if hint.Pattern == nil || (hint.Pattern.NumSubexp() == 1) == (hint.Minor != "") {
				t.Errorf("%s: the hint for %s needs a pattern with one group, or a minor", m.Name, hint.File)
			}
		}
	}
}

func TestParse(t *testing.T) {
	for name, want := range map[string]string{
		"impl":              "impl",
		"kube@1.34.4":       "kube@v1.34.4",
		"kube@v1.37.0-rc.1": "kube@v1.37.0-rc.1",
		"scheduler@.":       "scheduler@.",
		"kueue":             "needs a version, as in kueue@v0.17.8",
		"kueue@v0.16.0":     "there are adapters for any patch of v0.17",
		"scheduler@v1.34":   "not a full version; there are adapters for v1.34.0 to the newest patch of v1.",
		"kube@v2.34.0":      "not supported",
		"kueu@v0.17.8":      `did you mean "kueue@v0.17.8"?`,
		"impl@v1.0.0":       "unknown target",
	} {
		spec, err := Parse(name)
		if err == nil && spec.Name != want || err != nil && (want == spec.Name || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %s, %v; want %s", name, spec.Name, err, want)
		}
	}
}

func TestALaterMinorGetsTheNewestAdapterAndAWarning(t *testing.T) {
	m := must(Parse("kube@v1.99.0-beta.1")).target
	newest := m.newestMinor() + ".0-rc.0"
	if got, want := must(m.adapter("v1.99.0-beta.1")), must(m.adapter(newest)); got != want {
		t.Errorf("got the adapter %q, want %q", got, want)
	}
	if len(m.warnings("v1.99.0-beta.1")) != 1 || len(m.warnings(newest)) != 0 {
		t.Error("want a warning for the later minor, and none for the newest")
	}
}
