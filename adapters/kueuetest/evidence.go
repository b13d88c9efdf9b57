package kueuetest

import (
	_ "embed"
	"fmt"
	"slices"

	v1 "k8s.io/api/core/v1"
	config "sigs.k8s.io/kueue/apis/config/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// change is the write of one step. before is nil for a new object, and after is nil if the object is gone.
type change struct {
	before, after apiserver.Object
	deletion      bool
}

// name returns, for example, "ResourceFlavorUpdate".
func (c change) name() string {
	switch {
	case c.before == nil:
		return apiserver.KindOf(c.after) + "Add"
	case c.deletion:
		return apiserver.KindOf(c.before) + "Delete"
	default:
		return apiserver.KindOf(c.before) + "Update"
	}
}

// history lists what the steps of a trace have done.
type history struct {
	changes []change
	// disturbances lists the steps that kubectl cannot take, each with the number of changes before it.
	disturbances []disturbance
}

type disturbance struct {
	after int
	what  string
}

func (h *history) noteDisturbance(what string) {
	h.disturbances = append(h.disturbances, disturbance{len(h.changes), what})
}

// script applies the manifests in its folder. It is the same for every finding, and text from a trace goes only into the manifests.
//
//go:embed reproduce.sh
var script string

// evidence returns a function that builds the files which take the steps so far on a real control plane.
func (c *cluster) evidence() func() map[string]string {
	h, s, fairSharing := c.history, c.setup, c.fairSharing
	return func() map[string]string {
		files := map[string]string{"reproduce.sh": script, "kueue-config.yaml": configurationFile(fairSharing)}
		var initial []change
		for _, o := range s.initial {
			initial = append(initial, change{after: o})
		}
		for i, change := range slices.Concat(initial, h.changes) {
			for verb, m := range s.manifestsOf(change) {
				files[fmt.Sprintf("%04d.%s.yaml", i+1, verb)] = m.YAML()
			}
		}
		for _, d := range h.disturbances {
			files["caveats.txt"] += fmt.Sprintf("After manifest %04d, the trace has %s, which this script leaves out.\n", len(initial)+d.after, d.what)
		}
		return files
	}
}

// manifestsOf returns the manifests of a change, each under the verb that tells the script how to send it.
func (a *api) manifestsOf(c change) map[string]objects.Manifest {
	if c.deletion {
		return map[string]objects.Manifest{"delete": objects.Reference(a.kindOf(c.before), c.before)}
	}
	m := objects.MergePatch(a.kindOf(c.after), c.before, c.after)
	status, hasStatus := m.TakeStatus()
	verb, resource := "patch", a.resourceOf(c.after)
	switch {
	case c.before == nil && resource == namespaceAPI:
		verb, hasStatus = "apply", false // The namespace may exist already.
	case c.before == nil:
		verb, hasStatus = "create", resource == nodeAPI || resource == apiserver.Pods
	case hasStatus:
		return map[string]objects.Manifest{"status": status}
	case resource == apiserver.Pods && c.before.(*v1.Pod).Spec.NodeName == "" && c.after.(*v1.Pod).Spec.NodeName != "":
		binding := objects.Reference(v1.SchemeGroupVersion.WithKind("Binding"), c.after)
		binding.Object["target"] = map[string]string{"name": c.after.(*v1.Pod).Spec.NodeName}
		return map[string]objects.Manifest{"create": binding}
	case resource == apiserver.Pods:
		verb = "resize"
	}
	if hasStatus {
		return map[string]objects.Manifest{verb: m, "status": status}
	}
	return map[string]objects.Manifest{verb: m}
}

func configurationFile(fairSharing *config.FairSharing) string {
	text := "apiVersion: " + config.GroupVersion.String() + "\nkind: Configuration\nmetrics:\n  enableClusterQueueResources: true\n"
	if fairSharing != nil {
		text += "fairSharing:\n  preemptionStrategies:\n"
		for _, strategy := range fairSharing.PreemptionStrategies {
			text += "  - " + string(strategy) + "\n"
		}
	}
	return text
}
