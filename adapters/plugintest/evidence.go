package plugintest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/trace"
)

// evidence maps file names to the contents of the files that reproduce a finding on a real control plane.
// The script is the same for every finding. Text from a trace goes only into the data files.
type evidence map[string]string

// evidence builds the files for a stranded pod. history lists the writes that stranded the pod, and later lists the controllers'
// writes after the suite activated the pod.
func (c *cluster) evidence(stranded *v1.Pod, history, later []*write) evidence {
	e := evidence{"reproduce.sh": script, "control-wakes.yaml": controlWakes}
	e["control.yaml"] = fmt.Sprintf(control, stranded.Spec.SchedulerName)
	e.put("stranded", c.reference(pods.Resource, stranded))
	c.addStorage(e, later)
	e.addSetup(cmp.Or(c.cfg.Scheduler, c.suite.Config), c.cfg.Features)
	var caveats []string
	if c.disturbed {
		caveats = append(caveats, "The trace has a step that delays, fails or restarts a part of the scheduler. This script cannot reproduce that step.")
	}
	if len(c.suite.Plugins) > 0 {
		caveats = append(caveats, "Build kube-scheduler with your plugins, and install the CustomResourceDefinitions that they need.")
	}
	vetoed := false
	for _, w := range history {
		c.addWrite(e, w)
		vetoed = vetoed || w.Subject().GetLabels()[vetoLabel] != ""
	}
	if vetoed {
		caveats = append(caveats, "The trace needs a plugin that rejects or delays a pod at Reserve or Permit according to its label "+vetoLabel+". Add such a plugin.")
	}
	if len(caveats) > 0 {
		e["caveats.txt"] = strings.Join(caveats, "\n") + "\n"
	}
	return e
}

// addStorage adds a file that names the claim or volume, if any, that the scheduler updates when it chooses a node for the pod.
// The script waits for that update instead of the pod's binding, which cannot finish without a volume controller.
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

// addWrite adds the manifests for one write. A name such as 0003.patch.yaml tells the script the order and the kubectl command.
func (c *cluster) addWrite(e evidence, w *write) {
	put := func(verb string, m objects.Manifest) { e.put(filePrefix(w.Version)+"."+verb, m) }
	pod, isPod := w.Subject().(*v1.Pod)
	switch {
	case w.After == nil:
		put("delete", c.reference(w.Resource, w.Before))
	case w.Before == nil:
		m := c.mergePatch(w.Resource, nil, w.After)
		if isPod {
			e.setPriorityClass(m, *pod.Spec.Priority)
		}
		// kube-apiserver keeps the status only of a new node. Other kinds need a status patch, unless the server sets the status itself.
		if w.Resource != nodes.Resource {
			status, ok := m.TakeStatus()
			if ok && !slices.Contains([]apiserver.Resource{pods.Resource, claims.Resource, namespaces.Resource}, w.Resource) {
				put("status", status)
			}
		}
		if w.Resource == namespaces.Resource && w.After.GetName() == v1.NamespaceDefault {
			put("patch", m)
		} else {
			put("create", m)
		}
	case isPod && w.action() == terminateAction:
		put("terminate", c.reference(w.Resource, w.After))
	case isPod && w.action() == resizeAction:
		put("resize", c.mergePatch(w.Resource, w.Before, w.After))
	default:
		m := c.mergePatch(w.Resource, w.Before, w.After)
		if status, ok := m.TakeStatus(); ok {
			put("status", status)
		}
		put("patch", m)
	}
}

func (c *cluster) reference(resource apiserver.Resource, o apiserver.Object) objects.Manifest {
	return objects.Reference(c.catalog.KindOf(resource), o)
}

func (c *cluster) mergePatch(resource apiserver.Resource, before, after apiserver.Object) objects.Manifest {
	return objects.MergePatch(c.catalog.KindOf(resource), before, after)
}

// setPriorityClass replaces a pod's spec.priority with a PriorityClass, because kube-apiserver does not let a client choose the number.
func (e evidence) setPriorityClass(pod objects.Manifest, priority int32) {
	spec := pod.Object["spec"].(map[string]any)
	delete(spec, "priority")
	if priority != 0 {
		name := fmt.Sprint("priority-", priority)
		spec["priorityClassName"] = name
		e[filePrefix(0)+"-"+name+".create.yaml"] = fmt.Sprintf(priorityClass, name, priority)
	}
}

func (e evidence) put(name string, m objects.Manifest) {
	e[name+".yaml"] = m.YAML()
}

// filePrefix pads a resource version with zeros, so that file names sort in the order of the writes.
func filePrefix(version int) string { return fmt.Sprintf("%04d", version) }

const kubeconfigPlaceholder = "YOUR-KUBECONFIG"

// addSetup adds setup.txt, which says how to start the control plane, and scheduler.yaml unless config is empty.
func (e evidence) addSetup(config string, features trace.Features) {
	setup := "Start kube-scheduler and kube-apiserver with their default feature gates.\n"
	if gates := changedFeatureGates(features); gates != "" {
		setup = "Start kube-scheduler and kube-apiserver with --feature-gates=" + gates + "\n"
	}
	if config == "" {
		setup += "Start kube-scheduler with no --config.\n"
	} else {
		e.put("scheduler", withoutKubeconfigPath(config))
		setup += "Start kube-scheduler with --config scheduler.yaml, after you have replaced " + kubeconfigPlaceholder + " in that file.\n"
	}
	e["setup.txt"] = setup
}

// changedFeatureGates formats the feature gates that differ from their defaults as a value for --feature-gates.
func changedFeatureGates(features trace.Features) string {
	var pairs []string
	known := kube.FeatureGates()
	for name, on := range kube.WithDependencies(features) {
		if on != known[trace.Feature(name)].Default {
			pairs = append(pairs, fmt.Sprintf("%s=%t", name, on))
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, ",")
}

// withoutKubeconfigPath replaces the path of the user's kubeconfig with a placeholder, because evidence goes into public bug reports.
// The field must stay, because kube-scheduler ignores --kubeconfig when --config is given.
func withoutKubeconfigPath(config string) (m objects.Manifest) {
	if err := yaml.Unmarshal([]byte(config), &m.Object); err != nil {
		panic(err) // The same text was parsed when the scheduler started.
	}
	const connection = "clientConnection"
	if m.Object[connection] == nil {
		delete(m.Object, connection) // SetNestedField fails if the parent is null.
	}
	if err := unstructured.SetNestedField(m.Object, kubeconfigPlaceholder, connection, "kubeconfig"); err != nil {
		panic(err)
	}
	return m
}
