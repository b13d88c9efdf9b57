package plugintest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// evidence holds, by name, the files that show a finding on a real control plane.
// The script is always the same, and all that comes from a trace is in the manifests.
type evidence map[string]string

// manifest is an object as kubectl takes it, or the part of one that a patch changes.
type manifest struct{ unstructured.Unstructured }

// evidence is given the writes that strand a pod, and those that the controllers made once it was activated.
func (c *cluster) evidence(stranded *v1.Pod, history, later []*write) evidence {
	e := evidence{"reproduce.sh": script, "control-wakes.yaml": controlWakes}
	e["control.yaml"] = fmt.Sprintf(control, stranded.Spec.SchedulerName)
	e.put("stranded", c.reference(pods.Resource, stranded))
	c.addStorage(e, later)
	e.addSetup(cmp.Or(c.cfg.Scheduler, c.suite.Config), c.cfg.Features)
	var caveats []string
	if c.lagged {
		caveats = append(caveats, "The trace holds back a watch or an attempt, which kubectl cannot do.")
	}
	if len(c.suite.Plugins) > 0 {
		caveats = append(caveats, "The scheduler must have your plugins, and the API server their CustomResourceDefinitions.")
	}
	vetoed := false
	for _, w := range history {
		c.addWrite(e, w)
		vetoed = vetoed || w.Subject().GetLabels()[vetoLabel] != ""
	}
	if vetoed {
		caveats = append(caveats, "The label "+vetoLabel+" stands for a plugin that refuses a pod at Reserve or Permit. The scheduler must have such a one.")
	}
	if len(caveats) > 0 {
		e["caveats.txt"] = strings.Join(caveats, "\n") + "\n"
	}
	return e
}

// addStorage names the claim or the volume that the scheduler writes to on choosing a node, if there
// is one. The script waits for that write, since no controller is there to let the binding go on.
func (c *cluster) addStorage(e evidence, later []*write) {
	for _, w := range later {
		volume, ok := w.After.(*v1.PersistentVolume)
		if !ok {
			continue
		}
		if w.Before != nil {
			e.put("stranded-volume", c.reference(volumes.Resource, volume))
			return
		}
		claim := &v1.PersistentVolumeClaim{}
		claim.Namespace, claim.Name = volume.Spec.ClaimRef.Namespace, volume.Spec.ClaimRef.Name
		e.put("stranded-claim", c.reference(claims.Resource, claim))
		return
	}
}

// addWrite adds the files of a write. Their names give its place among the others, and what to do with each.
func (c *cluster) addWrite(e evidence, w *write) {
	put := func(verb string, m manifest) { e.put(serial(w.Version)+"."+verb, m) }
	pod, isPod := w.Subject().(*v1.Pod)
	switch {
	case w.After == nil:
		put("delete", c.reference(w.Resource, w.Before))
	case w.Before == nil:
		m := c.difference(w.Resource, nil, w.After)
		if isPod {
			e.prioritize(m, *pod.Spec.Priority)
		}
		// A node alone is created with its status, and a server gives these three theirs.
		if w.Resource != nodes.Resource {
			status, ok := c.takeStatus(w, m)
			if ok && !slices.Contains([]apiserver.Resource{pods.Resource, claims.Resource, namespaces.Resource}, w.Resource) {
				put("status", status)
			}
		}
		if w.Resource == namespaces.Resource && w.After.GetName() == v1.NamespaceDefault {
			put("patch", m)
		} else {
			put("create", m)
		}
	case isPod && w.aspect() == terminateAspect:
		put("terminate", c.reference(w.Resource, w.After))
	case isPod && w.aspect() == resizeAspect:
		put("resize", c.difference(w.Resource, w.Before, w.After))
	default:
		m := c.difference(w.Resource, w.Before, w.After)
		if status, ok := c.takeStatus(w, m); ok {
			put("status", status)
		}
		put("patch", m)
	}
}

// reference returns a manifest that only names an object.
func (c *cluster) reference(resource apiserver.Resource, o apiserver.Object) (m manifest) {
	c.name(&m, resource, o)
	return m
}

func (c *cluster) name(m *manifest, resource apiserver.Resource, o apiserver.Object) {
	m.SetGroupVersionKind(resource.GroupVersion().WithKind(c.catalog[resource].Kind))
	m.SetNamespace(o.GetNamespace())
	m.SetName(o.GetName())
}

// filledIn are the fields that a server or a kubelet fills in.
var filledIn = strings.Fields("metadata.uid metadata.resourceVersion metadata.creationTimestamp metadata.generation status.nodeInfo status.daemonEndpoints")

// difference returns a manifest that is its own merge patch.
func (c *cluster) difference(resource apiserver.Resource, before, after apiserver.Object) (m manifest) {
	old := []byte("{}")
	if before != nil {
		old = must(json.Marshal(before))
	}
	patch := must(jsonpatch.CreateMergePatch(old, must(json.Marshal(after))))
	if err := json.Unmarshal(patch, &m.Object); err != nil {
		panic(err)
	}
	for _, path := range filledIn {
		unstructured.RemoveNestedField(m.Object, strings.Split(path, ".")...)
	}
	c.name(&m, resource, after)
	return m
}

// takeStatus moves a manifest's status to one of its own, since a server takes that apart.
func (c *cluster) takeStatus(w *write, m manifest) (status manifest, ok bool) {
	fields, _ := m.Object["status"].(map[string]any)
	delete(m.Object, "status")
	status = c.reference(w.Resource, w.After)
	status.Object["status"] = fields
	return status, len(fields) > 0
}

// prioritize gives a pod its priority by a class, which is the only way that a server allows.
func (e evidence) prioritize(pod manifest, priority int32) {
	spec := pod.Object["spec"].(map[string]any)
	delete(spec, "priority")
	if priority != 0 {
		name := fmt.Sprint("priority-", priority)
		spec["priorityClassName"] = name
		e[serial(0)+"-"+name+".create.yaml"] = fmt.Sprintf(priorityClass, name, priority)
	}
}

func (e evidence) put(name string, m manifest) {
	e[name+".yaml"] = string(must(yaml.Marshal(m.Object)))
}

// serial spells a resource version so that the files named for it sort in order.
func serial(version int) string { return fmt.Sprintf("%04d", version) }

// must is for encoding API objects, which does not fail.
func must(data []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return data
}
