package build

import (
	"path"
	"regexp"
	"strings"
)

// copiedFolder is where init puts a copy of an adapter's packages, under the folder of the test.
const copiedFolder = "adapter"

const adaptersPath = suiteModule + "/adapters/"

var adapterImport = regexp.MustCompile(`"` + regexp.QuoteMeta(adaptersPath) + `([^"]+)"`)

// withCopiedAdapter adds to a test the adapter packages that it imports, and makes every file import those copies.
// importPath is that of the test's folder.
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
