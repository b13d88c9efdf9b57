package build

import (
	"path"
	"regexp"
	"strings"
)

// copiedFolder is the subfolder into which conform init --copy writes the adapter's packages.
const copiedFolder = "adapter"

const adaptersPath = suiteModule + "/adapters/"

var adapterImport = regexp.MustCompile(`"` + regexp.QuoteMeta(adaptersPath) + `([^"]+)"`)

// withCopiedAdapter returns a test file together with copies of the adapter packages that it imports, directly or not. It
// rewrites all imports to use the copies. importPath is the import path of the test's folder.
func withCopiedAdapter(test, importPath string) (files, error) {
	copied := files{testFile: test}
	for unread := []string{test}; len(unread) > 0; unread = unread[1:] {
		for _, match := range adapterImport.FindAllStringSubmatch(unread[0], -1) {
			sources, err := embedded(func(name string) bool {
				return path.Dir(name) == "adapters/"+match[1] && path.Ext(name) == ".go" && !isTest(name)
			})
			if err != nil {
				return nil, err
			}
			for name, text := range sources {
				if name = copiedFolder + strings.TrimPrefix(name, "adapters"); copied[name] == "" {
					copied[name], unread = text, append(unread, text)
				}
			}
		}
	}
	for name, text := range copied {
		copied[name] = strings.ReplaceAll(text, `"`+adaptersPath, `"`+path.Join(importPath, copiedFolder)+"/")
	}
	return copied, nil
}
