package build

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// publish serves exactly the given modules to go, through a GOPROXY in a temporary folder.
func publish(t *testing.T, modules map[module.Version]files) {
	t.Helper()
	proxy := files{}
	for v, contents := range modules {
		var zipped bytes.Buffer
		archive := zip.NewWriter(&zipped)
		for name, text := range contents {
			must(must(archive.Create(v.String() + "/" + name)).Write([]byte(text)))
		}
		if err := archive.Close(); err != nil {
			t.Fatal(err)
		}
		base := v.Path + "/@v/" + v.Version
		proxy[base+".zip"], proxy[base+".mod"] = zipped.String(), contents["go.mod"]
		proxy[base+".info"] = fmt.Sprintf(`{"Version": %q}`, v.Version)
	}
	cache := t.TempDir()
	t.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(tree(t, proxy)), "/"))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", cache)
	// go makes its cache read-only, so only go can remove it.
	t.Cleanup(func() { must(isolated(os.TempDir()).run(context.Background(), "clean", "-modcache")) })
}

func with(a, b files) files {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}

func TestCheckouts(t *testing.T) {
	const (
		fork     = "module k8s.io/kubernetes\ngo 1.25\nrequire k8s.io/api v0.0.0\nreplace k8s.io/api => ./staging/src/k8s.io/api\n"
		user     = "module example.com/m\ngo 1.25\nrequire k8s.io/kubernetes v1.35.2\nreplace k8s.io/api => k8s.io/api v0.35.2\n"
		features = "pkg/features/kube_features.go"
		gates    = `MustParse("1.9"), Default: false, PreRelease: featuregate.Alpha` + "\n" + `MustParse("1.36"), Default: false, PreRelease: featuregate.Alpha`
		commit   = "20251017123720-96593f323733"
	)
	staged := files{
		"go.mod": fork, "staging/src/k8s.io/api/go.mod": "module k8s.io/api",
		"staging/src/k8s.io/component-base/version/base.go": `const DefaultKubeBinaryVersion = "1.36"`,
	}
	source := files{"go.mod": fork, features: gates}
	publish(t, map[module.Version]files{
		{Path: "example.com/fork", Version: "v1.30.1-0." + commit}:  source,
		{Path: "example.com/fork", Version: "v0.0.0-" + commit}:     source,
		{Path: "example.com/fork", Version: "v1.2.0"}:               source,
		{Path: "example.com/bare", Version: "v1.30.1-0." + commit}:  {"go.mod": fork},
		{Path: "k8s.io/kubernetes", Version: "v1.35.1-0." + commit}: source,
	})
	replacing := func(with string) files { return files{"go.mod": user + "replace k8s.io/kubernetes => " + with + "\n"} }
	vendored := files{"vendor/modules.txt": "# k8s.io/kubernetes v1.35.2\nk8s.io/kubernetes/pkg/features\n", "vendor/k8s.io/kubernetes/" + features: gates}
	beside := files{"k/go.mod": fork, "k/" + features: gates, "k/staging/src/k8s.io/api/go.mod": "module k8s.io/api"}
	for name, c := range map[string]struct {
		tree                  files
		override, minor, want string
	}{
		"with staging":    {tree: staged, minor: "v1.36", want: "k8s.io/api => DIR/staging/src/k8s.io/api"},
		"overridden":      {tree: staged, override: "1.34", minor: "v1.34", want: "k8s.io/kubernetes => DIR"},
		"without staging": {tree: files{"go.mod": fork, "go.work": "go 1.25\nuse .\nuse ./staging/src/k8s.io/api\n"}, override: "v1.37.2", minor: "v1.37", want: "=> k8s.io/api v0.37.2"},
		"requiring it":    {tree: files{"go.mod": user + "ignore ./a\ntool example.com/t\n"}, minor: "v1.35", want: "=> k8s.io/api v0.35.2"},

		"a fork's commit after an old tag":     {tree: replacing("example.com/fork v1.30.1-0." + commit), minor: "v1.36", want: "=> example.com/fork v1.30.1-0." + commit},
		"a fork's commit after no tag":         {tree: replacing("example.com/fork v0.0.0-" + commit), minor: "v1.36"},
		"a fork's own numbers":                 {tree: replacing("example.com/fork v1.2.0"), minor: "v1.36"},
		"a fork's tag":                         {tree: replacing("example.com/fork v1.34.1-fork1"), minor: "v1.34"},
		"a fork with no version in its source": {tree: replacing("example.com/bare v1.30.1-0." + commit), minor: "v1.35"},
		"a fork that is not there":             {tree: replacing("example.com/gone v0.0.0-" + commit), want: "cannot download example.com/gone"},
		"a vendored fork":                      {tree: with(replacing("example.com/gone v0.0.0-"+commit), vendored), minor: "v1.36"},
		"upstream's commit":                    {tree: files{"go.mod": strings.Replace(user, "v1.35.2", "v1.35.1-0."+commit, 1)}, minor: "v1.36"},
		"a line for another version":           {tree: files{"go.mod": user + "replace k8s.io/kubernetes v1.30.0 => example.com/fork v1.34.0\n"}, minor: "v1.35"},

		"a folder":                       {tree: with(replacing("./k"), beside), minor: "v1.36", want: "k8s.io/kubernetes => DIR/k"},
		"a workspace that uses it":       {tree: with(beside, files{"go.mod": user, "go.work": "go 1.25\nuse .\nuse ./k\n"}), minor: "v1.36", want: "k8s.io/kubernetes => DIR/k"},
		"a workspace's replace":          {tree: with(beside, files{"go.mod": user, "go.work": "go 1.25\nuse .\nreplace k8s.io/kubernetes => ./k\n"}), minor: "v1.36", want: "k8s.io/kubernetes => DIR/k"},
		"a workspace without the module": {tree: with(beside, files{"go.mod": user, "go.work": "go 1.25\nuse ./k\n"}), minor: "v1.35"},

		"too old":    {tree: files{"go.mod": strings.ReplaceAll(user, "35", "28")}, want: "v1.28.2 is not supported"},
		"unreadable": {tree: files{"go.mod": fork}, want: "--kube-version"},
		"malformed":  {tree: files{"go.mod": "module m\nrequir x"}, want: "go.mod:2: unknown directive"},
		"unrelated":  {tree: files{"go.mod": "module m"}, want: "does not require it"},
		"empty":      {want: "has no go.mod"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			saved := files{}
			for name, text := range c.tree {
				saved[name] = strings.ReplaceAll(text, "\n", lineEnd)
			}
			dir := tree(t, saved)
			h, err := checkoutHost(t.Context(), isolated(os.TempDir()), Spec{Path: dir, target: named(t, "kube")}, c.override)
			got := fmt.Sprint(err)
			if err == nil {
				got = strings.ReplaceAll(must(h.format()), dir, "DIR")
			}
			if semver.MajorMinor(h.version) != c.minor || !strings.Contains(got, c.want) {
				t.Errorf("%s, with %q: got version %q and\n%s\nwant %s and %s", name, lineEnd, h.version, got, c.minor, c.want)
			}
		}
	}
}
