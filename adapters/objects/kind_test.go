package objects

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

var (
	nodeResource = v1.SchemeGroupVersion.WithResource("nodes")

	zone     = Label[*v1.Node]("zone=z1|z2|none", "zone")
	disk     = Mutable("disk=ssd|none", func(n *v1.Node, value string) { SetAnnotation(n, "disk", value) })
	provider = Immutable("provider=p1|p2", func(n *v1.Node, id string) { n.Spec.ProviderID = id })
)

// nodes is a kind in which an SSD is invalid in zone z2, two nodes cannot share a provider, and provider p2 prevents deletion.
var nodes = Kind[*v1.Node]{
	Step: "node", Names: []string{"n1", "n2"}, Resource: nodeResource,
	New:    func(string) *v1.Node { return &v1.Node{} },
	Fields: []Field[*v1.Node]{zone, disk, provider},
	Valid: func(o, _ apiserver.Object) bool {
		return o.GetLabels()["zone"] != "z2" || o.GetAnnotations()["disk"] == ""
	},
	Conflicts: func(s *apiserver.Server, n *v1.Node) bool {
		return n.Spec.ProviderID != "" && slices.ContainsFunc(apiserver.Stored[*v1.Node](s, nodeResource), func(other *v1.Node) bool {
			return other.Name != n.Name && other.Spec.ProviderID == n.Spec.ProviderID
		})
	},
	Protected: func(_ *apiserver.Server, n *v1.Node) bool { return n.Spec.ProviderID == "p2" },
}

// describe gives the state of a node after a write, as in "n1 z1 ssd".
func describe(w *apiserver.Write) string {
	if w.After == nil {
		return w.Before.GetName() + " deleted"
	}
	n := w.After.(*v1.Node)
	return strings.Join(strings.Fields(n.Name+" "+n.Labels["zone"]+" "+n.Annotations["disk"]+" "+n.Spec.ProviderID), " ")
}

func TestApply(t *testing.T) {
	for _, c := range []struct {
		name, earlier, step string
		// writes is what the step must write. It must report that it applied exactly if it wrote something.
		writes []string
	}{
		{"a creation is one write", "", "n1 zone=z1 disk=ssd provider=p1", []string{"n1 z1 ssd p1"}},
		{"an update is one write for each word", "n1", "n1 disk=ssd zone=z1", []string{"n1 ssd", "n1 z1 ssd"}},
		{"none removes a label and an annotation", "n1 zone=z1 disk=ssd", "n1 zone=none disk=none", []string{"n1 ssd", "n1"}},
		{"an update that changes nothing", "n1 zone=z1", "n1 zone=z1 disk=none", nil},
		{"an immutable field cancels the whole update", "n1", "n1 zone=z1 provider=p1", nil},
		{"an invalid creation", "", "n1 zone=z2 disk=ssd", nil},
		{"an update skips only its invalid word", "n1 disk=ssd", "n1 zone=z2 disk=none", []string{"n1"}},
		{"a conflict with another object", "n1 provider=p1", "n2 provider=p1", nil},
		{"a deletion", "n1 provider=p1", "n1 deleted", []string{"n1 deleted"}},
		{"a deletion of a protected object", "n1 provider=p2", "n1 deleted", nil},
		{"a deletion of a missing object", "n1", "n2 deleted", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			var writes []*apiserver.Write
			s := apiserver.New(apiserver.Options{OnWrite: func(w *apiserver.Write) { writes = append(writes, w) }})
			apply := func(step string) bool {
				words := strings.Fields(step)
				applied, err := nodes.Apply(s, words[0], words[1:], func(apiserver.Object) error { return nil })
				if err != nil {
					t.Fatal(err)
				}
				return applied
			}
			if c.earlier != "" && !apply(c.earlier) {
				t.Fatalf("%q did not apply", c.earlier)
			}
			writes = nil
			if applied := apply(c.step); applied != (c.writes != nil) {
				t.Errorf("Apply returned %t", applied)
			}
			// Describing the writes only now also checks that no write modified an object stored earlier.
			var got []string
			for _, w := range writes {
				got = append(got, describe(w))
			}
			if diff := cmp.Diff(c.writes, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestBeforeCreateCanModifyOrStopACreation(t *testing.T) {
	s, errStop := apiserver.New(apiserver.Options{}), errors.New("stop")
	applied, err := nodes.Apply(s, "n1", nil, func(apiserver.Object) error { return errStop })
	if applied || !errors.Is(err, errStop) || len(s.All(nodeResource)) > 0 {
		t.Errorf("want the error and no node, got applied=%t, %v and %v", applied, err, s.All(nodeResource))
	}
	_, err = nodes.Apply(s, "n1", nil, func(o apiserver.Object) error {
		SetLabel(o, "zone", "z1")
		return nil
	})
	if n := s.Find(nodeResource, "", "n1"); err != nil || n == nil || n.GetLabels()["zone"] != "z1" {
		t.Errorf("want a node in zone z1, got %v and %v", n, err)
	}
}
