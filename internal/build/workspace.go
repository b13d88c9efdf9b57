package build

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// joinWorkspace applies the go.work that go would use in the checkout, so that the code under test is what go builds there.
func (c *checkout) joinWorkspace(ctx context.Context) error {
	path, err := localGo(c.dir).settings(ctx, "GOWORK")
	if err != nil || path == "" || path == "off" {
		return err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(path, text, nil)
	if err != nil {
		return err
	}
	root := filepath.Dir(path)
	isCheckout := func(use *modfile.Use) bool { return absolute(root, use.Path) == c.dir }
	if !slices.ContainsFunc(work.Use, isCheckout) {
		return nil
	}
	c.workspace = root
	c.setGoLines(work.Go, work.Toolchain, work.Godebug)
	var overrides []replacement
	for _, r := range work.Replace {
		overrides = append(overrides, replacement{r.Old, r.New}.anchoredAt(root))
	}
	for _, use := range slices.DeleteFunc(work.Use, isCheckout) {
		dir := absolute(root, use.Path)
		member, err := readModuleIn(dir)
		if os.IsNotExist(err) {
			continue // A copy from the module cache has go.work, but not the modules that it lists.
		}
		if err != nil {
			return err
		}
		c.addMember(member)
		overrides = append(overrides, inFolder(member.path, dir))
	}
	for _, r := range overrides {
		c.override(r)
	}
	return nil
}

// addMember adds the require and exclude lines of another module in the workspace, and its replace lines unless the checkout has
// its own.
func (c *checkout) addMember(member goMod) {
	c.needGo(member.goVersion)
	c.exclude = append(c.exclude, member.exclude...)
	for _, v := range member.require {
		c.need(v)
	}
	for _, r := range member.replace {
		if _, ok := c.replaced(r.from.Path); !ok {
			c.override(r)
		}
	}
}
