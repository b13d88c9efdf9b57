package build

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const forkMod = "module k8s.io/kubernetes\ngo 1.24\n"

func hostOf(t *testing.T, contents files) host {
	t.Helper()
	h, err := checkoutHost(t.Context(), isolated(os.TempDir()), Spec{Path: tree(t, contents), target: named(t, "kube")}, "v1.37.2")
	if err != nil {
		t.Fatal(err)
	}
	h.path = hostModule
	h.needGo(oldestGo)
	return h
}

func TestACheckoutIsBuiltWithItsGoFlags(t *testing.T) {
	fork := files{
		"go.mod":       forkMod + "godebug panicnil=1\n",
		"other.mod":    forkMod,
		"q/plain.go":   "//go:build !bug\n\npackage q\nvar State = `correct`",
		"q/tagged.go":  "//go:build bug\n\npackage q\nvar State = `tagged`",
		"patch.txt":    "package q\nvar State = `overlaid`",
		"overlay.json": `{"Replace": {"q/plain.go": "patch.txt"}}`,
	}
	const program = `package main
		import ("fmt"; "k8s.io/kubernetes/q")
		func main() {
			defer func() { fmt.Println(q.State, "panicnil", recover() == nil) }()
			panic(nil)
		}`
	for goflags, want := range map[string]string{
		"-count=1 -json -tags=other,bug":                     "tagged panicnil true",
		"-overlay=overlay.json -mod=vendor":                  "overlaid panicnil true",
		"'-ldflags=all=-X k8s.io/kubernetes/q.State=linked'": "linked panicnil true",
		"-modfile=other.mod":                                 "correct panicnil false",
	} {
		t.Run(goflags, func(t *testing.T) {
			// GOENV names the file that go env -w writes.
			t.Setenv("GOENV", filepath.Join(tree(t, files{"env": "GOFLAGS=" + goflags + "\n"}), "env"))
			t.Setenv("GOFLAGS", "")
			h := hostOf(t, fork)
			g := must(h.tool(tree(t, files{"go.mod": must(h.format()), "main.go": program})))
			flags := Options{}.flags("", "", h.flags)
			if got, err := g.run(t.Context(), "run", flags[len(flags)-1], "."); got != want {
				t.Errorf("want %q, got %q (%v)", want, got, err)
			}
		})
	}
}

func TestWhichGoModLinesOfACheckoutAreKept(t *testing.T) {
	const lines = "toolchain go1.25.3\ngodebug panicnil=1\nexclude example.com/a v1.0.0\n"
	for name, c := range map[string]struct {
		tree          files
		goflags       string
		want, wantNot []string
	}{
		"a module": {
			tree: files{"go.mod": forkMod + lines},
			want: []string{"toolchain go1.25.3", "panicnil=1", "default=go1.24", "example.com/a v1.0.0"},
		},
		"a workspace": {
			tree: files{
				"go.mod": forkMod + lines, "m/go.mod": "module m\nexclude example.com/b v1.0.0\n",
				"go.work": "go 1.25.1\ntoolchain go1.25.4\ngodebug httpmuxgo121=1\nuse .\nuse ./m\n",
			},
			want:    []string{"go 1.25.1", "toolchain go1.25.4", "httpmuxgo121=1", "default=go1.25", "example.com/a v1.0.0", "example.com/b v1.0.0"},
			wantNot: []string{"panicnil"},
		},
		"settings that are too old": {
			tree:    files{"go.mod": forkMod + "toolchain go1.24.2\ngodebug default=go1.21\ngodebug asynctimerchan=1\n"},
			want:    []string{"default=go1.23", "defaults of go1.21", "without its godebug line asynctimerchan=1"},
			wantNot: []string{"toolchain", "\tasynctimerchan", "godebug asynctimerchan"},
		},
		"a vendor folder that go is told to ignore": {
			tree:    files{"go.mod": forkMod, "vendor/modules.txt": "# example.com/a v1.0.0\nexample.com/a\n", "vendor/example.com/a/a.go": "package a"},
			goflags: "-mod=mod",
			want:    []string{"GOFLAGS has -mod=mod"},
		},
	} {
		t.Setenv("GOFLAGS", c.goflags)
		h := hostOf(t, c.tree)
		got := must(h.format()) + strings.Join(h.warnings, "\n")
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %q in\n%s", name, want, got)
			}
		}
		for _, unwanted := range c.wantNot {
			if strings.Contains(got, unwanted) {
				t.Errorf("%s: %q is in\n%s", name, unwanted, got)
			}
		}
	}
}
