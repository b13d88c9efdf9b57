package build

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/mod/semver"
)

func TestEachMinorGetsOneOfEachShim(t *testing.T) {
	for _, minor := range named(t, "kube").Minors {
		for kind, declarations := range map[string][]string{
			"kube":      {") Pop()", ") add(", "func withRecorder|var withRecorder", ") gate(", "func TestConform"},
			"scheduler": {") Pop()", ") PreBindPreFlight(", "anyPlugin  ", ") gate(", "func TestConform"},
		} {
			adapter, err := adapterFiles(named(t, kind), minor.Tags)
			if err != nil {
				t.Fatal(err)
			}
			for _, spellings := range declarations {
				n := 0
				for _, text := range adapter {
					for spelling := range strings.SplitSeq(spellings, "|") {
						n += strings.Count(text, spelling)
					}
				}
				if n != 1 {
					t.Errorf("%s %s has %q %d times", kind, minor.From, spellings, n)
				}
			}
		}
	}
}

func TestCheckouts(t *testing.T) {
	const fork = "module k8s.io/kubernetes\ngo 1.25\nrequire k8s.io/api v0.0.0\nreplace k8s.io/api => ./staging/src/k8s.io/api\n"
	staged := files{
		"go.mod": fork, "staging/src/k8s.io/api/go.mod": "module k8s.io/api",
		"staging/src/k8s.io/component-base/version/base.go": `const DefaultKubeBinaryVersion = "1.36"`,
	}
	const user = "module example.com/m\ngo 1.25\nrequire k8s.io/kubernetes v1.35.2\nreplace k8s.io/api => k8s.io/api v0.35.2\n"
	for name, c := range map[string]struct {
		tree           files
		override, want string
		minor          string
	}{
		"with staging":    {tree: staged, minor: "v1.36", want: `k8s.io/api => DIR/staging/src/k8s.io/api`},
		"overridden":      {tree: staged, override: "1.34", minor: "v1.34", want: `k8s.io/kubernetes => DIR`},
		"without staging": {tree: files{"go.mod": fork}, override: "v1.37.2", minor: "v1.37", want: `=> k8s.io/api v0.37.2`},
		"requiring it":    {tree: files{"go.mod": user}, minor: "v1.35", want: `=> k8s.io/api v0.35.2`},
		"too old":         {tree: files{"go.mod": strings.ReplaceAll(user, "35", "28")}, want: "v1.28.2 is not supported"},
		"unreadable":      {tree: files{"go.mod": fork}, want: "--kube-version"},
		"unrelated":       {tree: files{"go.mod": "module m"}, want: "does not require it"},
		"empty":           {want: "has no go.mod"},
	} {
		dir := t.TempDir()
		if err := c.tree.write(dir); err != nil {
			t.Fatal(err)
		}
		h, err := checkoutHost(t.Context(), isolated(os.TempDir()), Spec{Path: dir, target: named(t, "kube")}, c.override)
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.ReplaceAll(must(h.format()), dir, "DIR")
		}
		if semver.MajorMinor(h.version) != c.minor || !strings.Contains(got, c.want) {
			t.Errorf("%s: got version %q and\n%s\nwant %s and %s", name, h.version, got, c.minor, c.want)
		}
	}
}
