package build

import (
	"errors"
	goversion "go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// goMod holds the parts of a go.mod file that conform uses.
type goMod struct {
	path, goVersion string
	require         []module.Version
	replace         []replacement
	exclude         []module.Version
	// toolchain is the toolchain line's value, or "". godebug maps each godebug setting to its value.
	toolchain string
	godebug   map[string]string
}

// replacement is a replace line. If to has no version, its path is a folder.
type replacement struct{ from, to module.Version }

func (r replacement) isFolder() bool { return r.to.Version == "" }

func readGoMod(path string) (goMod, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return goMod{}, err
	}
	file, err := modfile.Parse(path, text, nil)
	if err != nil {
		return goMod{}, err
	}
	mod := goMod{path: modfile.ModulePath(text)}
	mod.setGoLines(file.Go, file.Toolchain, file.Godebug)
	for _, e := range file.Exclude {
		mod.exclude = append(mod.exclude, e.Mod)
	}
	for _, r := range file.Require {
		mod.require = append(mod.require, r.Mod)
	}
	for _, r := range file.Replace {
		mod.replace = append(mod.replace, replacement{r.Old, r.New})
	}
	return mod, nil
}

// setGoLines sets the go, toolchain and godebug lines. In a workspace they come from go.work, which overrides go.mod.
func (m *goMod) setGoLines(language *modfile.Go, toolchain *modfile.Toolchain, godebug []*modfile.Godebug) {
	m.toolchain, m.godebug = "", map[string]string{}
	if language != nil {
		m.needGo(language.Version)
	}
	if toolchain != nil {
		m.toolchain = toolchain.Name
	}
	for _, setting := range godebug {
		m.godebug[setting.Key] = setting.Value
	}
}

// readModuleIn reads the go.mod of a folder, and makes the folders that it names absolute.
func readModuleIn(dir string) (goMod, error) { return readModuleAs(dir, "go.mod") }

// readModuleAs is like readModuleIn, but reads the given file instead of go.mod, as -modfile does.
func readModuleAs(dir, file string) (goMod, error) {
	mod, err := readGoMod(absolute(dir, file))
	for i, r := range mod.replace {
		mod.replace[i] = r.anchoredAt(dir)
	}
	return mod, err
}

func (r replacement) anchoredAt(dir string) replacement {
	if r.isFolder() {
		r.to.Path = absolute(dir, r.to.Path)
	}
	return r
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (m goMod) format() (string, error) {
	file := new(modfile.File)
	errs := []error{file.AddModuleStmt(m.path), file.AddGoStmt(m.goVersion)}
	// If the toolchain line were older than the go line, go would want to rewrite the file.
	if goversion.Compare(m.toolchain, "go"+m.goVersion) > 0 {
		errs = append(errs, file.AddToolchainStmt(m.toolchain))
	}
	for _, key := range slices.Sorted(maps.Keys(m.godebug)) {
		errs = append(errs, file.AddGodebug(key, m.godebug[key]))
	}
	for _, v := range m.exclude {
		errs = append(errs, file.AddExclude(v.Path, v.Version))
	}
	for _, v := range m.require {
		file.AddNewRequire(v.Path, v.Version, false)
	}
	// Add the lines without a version first: AddReplace would let them overwrite the lines for a specific version.
	for _, forOne := range []bool{false, true} {
		for _, r := range m.replace {
			if (r.from.Version != "") == forOne {
				errs = append(errs, file.AddReplace(r.from.Path, r.from.Version, r.to.Path, r.to.Version))
			}
		}
	}
	return string(modfile.Format(file.Syntax)), errors.Join(errs...)
}

// required returns the version at which a module is required, or "".
func (m goMod) required(path string) string {
	for _, v := range m.require {
		if v.Path == path {
			return v.Version
		}
	}
	return ""
}

// replaced returns the replace line that applies to a module. A line for the required version wins over a line without a version.
func (m goMod) replaced(path string) (replacement, bool) {
	for _, from := range []module.Version{{Path: path, Version: m.required(path)}, {Path: path}} {
		if i := slices.IndexFunc(m.replace, func(r replacement) bool { return r.from == from }); i >= 0 {
			return m.replace[i], true
		}
	}
	return replacement{}, false
}

// override adds a replace line, and removes the lines that would conflict with it or take precedence over it.
func (m *goMod) override(r replacement) {
	m.replace = slices.DeleteFunc(slices.Clone(m.replace), func(other replacement) bool {
		return other.from == r.from || other.from.Path == r.from.Path && r.from.Version == ""
	})
	m.replace = append(m.replace, r)
}

func inFolder(path, dir string) replacement {
	return replacement{module.Version{Path: path}, module.Version{Path: dir}}
}

// need makes the module require at least version v.
func (m *goMod) need(v module.Version) {
	if semver.Compare(m.required(v.Path), v.Version) < 0 {
		m.require = slices.DeleteFunc(slices.Clone(m.require), func(other module.Version) bool { return other.Path == v.Path })
		m.require = append(m.require, v)
	}
}

// needGo raises the go line to at least the given version.
func (m *goMod) needGo(version string) {
	if goversion.Compare("go"+m.goVersion, "go"+version) < 0 {
		m.goVersion = version
	}
}

// takeFrom requires a module and replaces it with a folder, overriding any earlier replace line for that module.
func (m *goMod) takeFrom(dir string, v module.Version) {
	m.need(v)
	m.override(inFolder(v.Path, dir))
}
