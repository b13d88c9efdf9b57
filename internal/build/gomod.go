package build

import (
	"errors"
	"os"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// goMod is what conform needs of a go.mod file.
type goMod struct {
	path, goVersion string
	require         []module.Version
	replace         []replacement
}

// replacement is a replace line. With no version, to is a folder.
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
	if file.Go != nil {
		mod.goVersion = file.Go.Version
	}
	for _, r := range file.Require {
		mod.require = append(mod.require, r.Mod)
	}
	for _, r := range file.Replace {
		mod.replace = append(mod.replace, replacement{r.Old, r.New})
	}
	return mod, nil
}

func (m goMod) format() (string, error) {
	file := new(modfile.File)
	errs := []error{file.AddModuleStmt(m.path), file.AddGoStmt(m.goVersion)}
	for _, v := range m.require {
		file.AddNewRequire(v.Path, v.Version, false)
	}
	// AddReplace lets a line for every version overwrite those for one, so they go in first.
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

// replaced returns the replace line that applies to a module. One for its version beats one for all.
func (m goMod) replaced(path string) (replacement, bool) {
	for _, from := range []module.Version{{Path: path, Version: m.required(path)}, {Path: path}} {
		if i := slices.IndexFunc(m.replace, func(r replacement) bool { return r.from == from }); i >= 0 {
			return m.replace[i], true
		}
	}
	return replacement{}, false
}

// takeFrom requires a module, and takes it from a folder whatever was said of it before.
func (m *goMod) takeFrom(folder string, v module.Version) {
	m.require = slices.DeleteFunc(m.require, func(other module.Version) bool { return other.Path == v.Path })
	m.replace = slices.DeleteFunc(m.replace, func(r replacement) bool { return r.from.Path == v.Path })
	m.require = append(m.require, v)
	m.replace = append(m.replace, replacement{module.Version{Path: v.Path}, module.Version{Path: folder}})
}
