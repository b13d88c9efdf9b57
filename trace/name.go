package trace

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	validName      = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)
	validNamespace = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,62}/`)
)

// parseName reads the name of a pod, a group or a node. Pod and group names may start with a namespace, as in other/a.
func parseName(noun, word string) (string, error) {
	name := word
	switch {
	case noun != "node":
		name = word[len(validNamespace.FindString(word)):]
	case word == noNode:
		return "", fmt.Errorf("%q cannot name a node; \"nominated=\" alone clears a nomination", noNode)
	}
	if !validName.MatchString(name) {
		return "", fmt.Errorf("%s cannot name a %s: use up to 63 letters, digits, - and _", quote(word), noun)
	}
	return strings.TrimPrefix(word, "default/"), nil
}

// checkSameNamespace rejects a reference to a group in another namespace, which the Kubernetes API cannot express.
func checkSameNamespace(name, group string) error {
	namespace, groupNamespace := validNamespace.FindString(name), validNamespace.FindString(group)
	if group != "" && groupNamespace != namespace {
		return fmt.Errorf("%s and %s are in different namespaces; write %s", name, group, namespace+group[len(groupNamespace):])
	}
	return nil
}
