package build

import (
	"context"
	"fmt"
	goversion "go/version"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	kubeModule  = "k8s.io/kubernetes"
	kueueModule = "sigs.k8s.io/kueue"
	// oldestGo is the library's own go line.
	oldestGo = "1.25"
)

// module is a Go module in which an adapter can link its queue.
type module struct {
	goMod
	minor int
}

// resolve works out the module for a target other than a package.
func resolve(ctx context.Context, spec Spec, kubeVersion string) (m module, err error) {
	g := isolated(os.TempDir())
	switch {
	case spec.Kind == Impl:
	case spec.Kind == Kueue:
		m, err = releaseModule(ctx, g, Kueue, version{kueueModule, spec.Version})
	case spec.Path == "":
		m, err = releaseModule(ctx, g, spec.Kind, version{kubeModule, spec.Version})
	default:
		m, err = checkoutModule(ctx, g, spec, kubeVersion)
	}
	if err != nil {
		return m, err
	}
	suite, err := unpackSuite()
	m.Module.Path = "conformance"
	if goversion.Compare("go"+m.Go, "go"+oldestGo) < 0 {
		m.Go = oldestGo
	}
	m.Require = append(slices.DeleteFunc(m.Require, func(v version) bool { return v.Path == suiteModule }), version{suiteModule, "v0.0.0"})
	m.Replace = slices.DeleteFunc(m.Replace, func(r replacement) bool { return r.Old.Path == suiteModule })
	m.Replace = append(m.Replace, replacement{version{Path: suiteModule}, version{Path: suite}})
	return m, err
}

// releaseModule requires a release. Kubernetes takes some modules from its own
// staging folders, which a download lacks, so those become their published twins.
func releaseModule(ctx context.Context, g goTool, kind Kind, release version) (m module, err error) {
	if m.minor, err = minorOf(kind, release.Version); err != nil {
		return m, err
	}
	upstream, err := g.download(ctx, release)
	m.Go, m.Require = upstream.Go, []version{release}
	for _, r := range upstream.Replace {
		if isStaging(r) {
			m.Replace = append(m.Replace, twin(r, release.Version))
		}
	}
	return m, err
}

func isStaging(r replacement) bool { return strings.HasPrefix(r.New.Path, "./staging/") }

func twin(r replacement, kubeVersion string) replacement {
	return replacement{r.Old, version{r.Old.Path, "v0" + strings.TrimPrefix(kubeVersion, "v1")}}
}

// checkoutModule takes over the requirements and replacements of a Kubernetes
// checkout, or of a module that requires Kubernetes. It only reads the folder.
func checkoutModule(ctx context.Context, g goTool, spec Spec, kubeVersion string) (m module, err error) {
	dir, err := filepath.Abs(spec.Path)
	if err != nil {
		return m, err
	}
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err != nil {
		return m, fmt.Errorf("%s has no go.mod; give the root of a Kubernetes checkout, or of a module that requires %s", spec.Path, kubeModule)
	}
	if m.goMod, err = g.readGoMod(ctx, filepath.Join(dir, "go.mod")); err != nil {
		return m, err
	}
	source, err := m.kubernetes(dir)
	if err != nil {
		return m, fmt.Errorf("%s %w", spec.Path, err)
	}
	if kubeVersion == "" {
		if kubeVersion = source.Version; source.Version == "" || strings.HasPrefix(source.Version, "v0.") {
			kubeVersion = detectVersion(source.Path)
		}
	}
	if kubeVersion == "" {
		return m, fmt.Errorf("cannot tell which Kubernetes %s holds; say so with --kube-version 1.%d", spec.Path, newestKube)
	}
	if kubeVersion, err = fullVersion(ctx, g, kubeVersion, m.lacksStaging(dir)); err != nil {
		return m, err
	}
	if m.minor, err = minorOf(spec.Kind, kubeVersion); err != nil {
		return m, fmt.Errorf("%s: %w; if that version is wrong, give --kube-version", spec.Path, err)
	}
	for i, r := range m.Replace {
		if missing(dir, r) {
			m.Replace[i] = twin(r, kubeVersion)
		} else if r.New.Version == "" {
			m.Replace[i].New.Path = absolute(dir, r.New.Path)
		}
	}
	if m.Module.Path == kubeModule {
		m.Require = append(m.Require, version{kubeModule, kubeVersion})
		m.Replace = append(m.Replace, replacement{version{Path: kubeModule}, version{Path: dir}})
	}
	return m, nil
}

// kubernetes returns where the module in dir takes Kubernetes from: a version, or a folder.
func (m goMod) kubernetes(dir string) (version, error) {
	if m.Module.Path == kubeModule {
		return version{Path: dir}, nil
	}
	required := slices.IndexFunc(m.Require, func(v version) bool { return v.Path == kubeModule })
	replaced := slices.IndexFunc(m.Replace, func(r replacement) bool { return r.Old.Path == kubeModule })
	switch {
	case required < 0:
		return version{}, fmt.Errorf("is not %s and does not require it", kubeModule)
	case replaced < 0:
		return m.Require[required], nil
	case m.Replace[replaced].New.Version == "":
		return version{Path: absolute(dir, m.Replace[replaced].New.Path)}, nil
	case strings.HasPrefix(m.Replace[replaced].New.Version, "v0."):
		// A fork at a bare commit says nothing of its minor.
		return m.Require[required], nil
	default:
		return m.Replace[replaced].New, nil
	}
}

// missing reports whether a replacement is a staging folder that the checkout lacks, as a copy from the module cache does.
func missing(dir string, r replacement) bool {
	_, err := os.Stat(filepath.Join(dir, r.New.Path, "go.mod"))
	return isStaging(r) && err != nil
}

func (m goMod) lacksStaging(dir string) bool {
	return slices.ContainsFunc(m.Replace, func(r replacement) bool { return missing(dir, r) })
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

var (
	binaryVersion = regexp.MustCompile(`DefaultKubeBinaryVersion\s*=\s*"(1\.\d+)"`)
	gateVersion   = regexp.MustCompile(`MustParse\("1\.(\d+)"\), Default: \w+, PreRelease: featuregate\.Alpha`)
)

// detectVersion returns the minor of a checkout, as 1.N, with no help from git. It returns "" if it cannot tell.
func detectVersion(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, "staging/src/k8s.io/component-base/version/base.go"))
	if match := binaryVersion.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	// Every minor brings new alpha gates.
	text, _ = os.ReadFile(filepath.Join(dir, "pkg/features/kube_features.go"))
	newest := 0
	for _, match := range gateVersion.FindAllSubmatch(text, -1) {
		minor, _ := strconv.Atoi(string(match[1]))
		newest = max(newest, minor)
	}
	if newest == 0 {
		return ""
	}
	return fmt.Sprint("1.", newest)
}

// fullVersion completes 1.N. The patch matters only if published modules stand in for staging folders.
func fullVersion(ctx context.Context, g goTool, given string, needsTwins bool) (string, error) {
	v := "v" + strings.TrimPrefix(given, "v")
	if strings.Count(v, ".") != 1 {
		return v, nil
	}
	if _, unsupported := minorOf(Kube, v+".0"); unsupported != nil || !needsTwins {
		return v + ".0", unsupported
	}
	newest, err := g.run(ctx, "list", "-m", "-f", "{{.Version}}", "k8s.io/kube-scheduler@v0"+strings.TrimPrefix(v, "v1"))
	return "v1" + strings.TrimPrefix(newest, "v0"), err
}
