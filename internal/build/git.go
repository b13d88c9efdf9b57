package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// ParseBase parses the value of --base: a target's name, or git:REF for the folder of the target "of" as it was at that commit.
// It copies the commit into the scratch folder, and changes nothing in the repository.
func ParseBase(ctx context.Context, name string, of Spec, scratch string) (Spec, error) {
	ref, isRef := strings.CutPrefix(name, "git:")
	if !isRef {
		return Parse(name)
	}
	if of.Path == "" {
		return Spec{}, fmt.Errorf("%s needs a target that is a folder in a git repository, and %s is not a folder", name, of.Name)
	}
	where, err := git(ctx, of.Path, nil, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return Spec{}, fmt.Errorf("%s needs a target in a git repository: %w", name, err)
	}
	root, prefix, _ := strings.Cut(where, "\n")
	commit, err := git(ctx, root, nil, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return Spec{}, fmt.Errorf("%s has no commit %q; a shallow clone must fetch it first: %w", root, ref, err)
	}
	dir, err := os.MkdirTemp(scratch, "base")
	if err != nil {
		return Spec{}, err
	}
	// A temporary index leaves the user's index untouched. Unlike git archive, this also copies files marked export-ignore.
	tree, env := filepath.Join(dir, "tree"), []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all", "--prefix=" + tree + "/"}} {
		if _, err := git(ctx, root, env, args...); err != nil {
			return Spec{}, err
		}
	}
	of.Name, of.Path = name, filepath.Join(tree, prefix)
	if !isDir(of.Path) {
		return Spec{}, fmt.Errorf("%s has no folder %s, so there is nothing to compare with", ref, prefix)
	}
	return of, fixOutsidePaths(tree, root, filepath.Clean(prefix))
}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// fixOutsidePaths rewrites go.mod and go.work in a folder of the copied commit and in its parents, so that a relative path out of
// the repository still points to the same place.
func fixOutsidePaths(tree, root, folder string) error {
	err := errors.Join(fixOutsidePathsIn(tree, root, filepath.Join(folder, "go.mod")), fixOutsidePathsIn(tree, root, filepath.Join(folder, "go.work")))
	if err != nil || folder == "." {
		return err
	}
	return fixOutsidePaths(tree, root, filepath.Dir(folder))
}

func fixOutsidePathsIn(tree, root, name string) error {
	text, err := os.ReadFile(filepath.Join(tree, name))
	if os.IsNotExist(err) {
		return nil
	}
	if err != nil {
		return err
	}
	file, err := modfile.ParseLax(name, text, nil) // Only the syntax tree is needed, so this parses go.work too.
	if err != nil {
		return err
	}
	changed := false
	for _, statement := range file.Syntax.Stmt {
		var lines []*modfile.Line
		switch s := statement.(type) {
		case *modfile.Line:
			lines = []*modfile.Line{s}
		case *modfile.LineBlock:
			lines = s.Line
		}
		for _, line := range lines {
			last := &line.Token[len(line.Token)-1]
			path := strings.Trim(*last, `"`)
			if inRepository := filepath.Join(filepath.Dir(name), path); strings.HasPrefix(path, ".") && !filepath.IsLocal(inRepository) {
				*last, changed = modfile.AutoQuote(filepath.Join(root, inRepository)), true
			}
		}
	}
	if !changed {
		return nil
	}
	return os.WriteFile(filepath.Join(tree, name), modfile.Format(file.Syntax), 0o644)
}
