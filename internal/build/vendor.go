package build

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// vendor is a vendor folder, as its modules.txt describes it.
type vendor struct {
	dir          string
	forWorkspace bool
	// modules maps each module path to its vendored packages. It omits the suite, and modules that have no vendored package.
	modules map[string]vendoredModule
}

type vendoredModule struct {
	module.Version
	goVersion string
	packages  []string
}

// impliedGo is the language version of a module that has no go line.
const impliedGo = "1.16"

// readVendor reads vendor/modules.txt under root. If that file does not exist, the result has no modules.
func readVendor(root string) (vendor, error) {
	v := vendor{dir: filepath.Join(root, "vendor"), modules: map[string]vendoredModule{}}
	text, err := os.ReadFile(filepath.Join(v.dir, "modules.txt"))
	if os.IsNotExist(err) {
		return v, nil
	}
	var current vendoredModule
	for line := range strings.Lines(string(text)) {
		switch words := strings.Fields(strings.ReplaceAll(line, ";", " ")); {
		case len(words) > 2 && words[0] == "#":
			current = vendoredModule{Version: module.Version{Path: words[1], Version: words[2]}, goVersion: impliedGo}
		case len(words) > 1 && words[0] == "##":
			v.forWorkspace = v.forWorkspace || words[1] == "workspace"
			if i := slices.Index(words[:len(words)-1], "go"); i >= 0 {
				current.goVersion = words[i+1]
			}
		case len(words) == 1 && current.Path != "" && current.Path != suiteModule:
			current.packages = append(current.packages, words[0])
			v.modules[current.Path] = current
		}
	}
	return v, err
}

// folder returns the vendored folder of a package or a module.
func (v vendor) folder(path string) string { return filepath.Join(v.dir, filepath.FromSlash(path)) }

// holdsCode reports whether the vendor folder has any packages. A copy from the module cache keeps only its top-level files.
func (v vendor) holdsCode() bool {
	entries, _ := os.ReadDir(v.dir)
	return slices.ContainsFunc(entries, os.DirEntry.IsDir)
}

// chooseVendor finds the vendor folder that go would use for the checkout, and warns if a vendor folder is ignored or out of date.
func (c *checkout) chooseVendor() error {
	if c.flags.ignoresVendor() {
		if own, _ := readVendor(c.dir); own.holdsCode() { // Only the folder's path is needed, so an error does not matter.
			c.warnings = append(c.warnings, fmt.Sprintf("GOFLAGS has -mod=%s, so the patches in %s are not tested", c.flags.value("mod"), own.dir))
		}
		return nil
	}
	own, err := readVendor(c.dir)
	if err != nil {
		return err
	}
	chosen := own
	if c.workspace != "" {
		if chosen, err = readVendor(c.workspace); err != nil {
			return err
		}
	}
	isUsable := len(chosen.modules) > 0 && chosen.holdsCode() && (c.workspace == "" || chosen.forWorkspace)
	if isUsable {
		c.vendor = chosen
	}
	if own.holdsCode() && own.dir != c.vendor.dir {
		c.warnings = append(c.warnings, fmt.Sprintf(
			"go would not build from %s, so its patches are not tested; regenerate it with go mod vendor, or go work vendor in a workspace", own.dir))
	}
	for _, required := range c.require {
		if m, ok := c.vendor.modules[required.Path]; ok && semver.Compare(m.Version.Version, required.Version) < 0 {
			c.warnings = append(c.warnings, fmt.Sprintf("go.mod requires %s, but vendor holds %s; the vendored version is tested", required, m.Version.Version))
		}
	}
	return nil
}
