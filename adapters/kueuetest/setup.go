package kueuetest

import (
	"slices"

	v1 "k8s.io/api/core/v1"
	config "sigs.k8s.io/kueue/apis/config/v1beta2"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// setup holds what all traces of a target share.
type setup struct {
	*api
	// initial lists the objects that exist when a trace starts. fairSharing is nil if Kueue starts with fair sharing off.
	initial     []apiserver.Object
	fairSharing *config.FairSharing
	// kinds maps the name of a step to the kind that it writes.
	kinds      map[string]objects.AnyKind
	steps      []target.Step
	invariants map[string]func(Objects) error
	// minimums asks for admissions to each of a user's ClusterQueues.
	minimums []target.Minimum
	// notes say what a user's objects have that the traces leave out.
	notes []string
}

// randomSetup returns the setup in which steps write every kind of object.
func randomSetup(a *api, invariants map[string]func(Objects) error) *setup {
	s := &setup{api: a, invariants: invariants, initial: []apiserver.Object{namespaces.New(v1.NamespaceDefault), &kueue.ResourceFlavor{}}}
	s.initial[1].SetName(flavors.Names[0])
	s.initial[1].SetFinalizers([]string{kueue.ResourceInUseFinalizerName})
	for _, name := range priorityClasses.Names {
		s.initial = append(s.initial, priorityClasses.New(name))
	}
	s.declare(
		admitted(a, workloads), admitted(a, clusterQueues), admitted(a, localQueues), admitted(a, cohorts), admitted(a, flavors),
		admitted(a, priorityClasses), admitted(a, namespaces), admitted(a, topologies), admitted(a, nodes), admitted(a, pods))
	s.steps = slices.Concat(s.steps, objects.StepsOf(generalTheme), objects.StepsOf(themes...))
	return s
}

func (s *setup) declare(kinds ...objects.AnyKind) {
	s.kinds = map[string]objects.AnyKind{}
	for _, kind := range kinds {
		s.kinds[kind.Describe().Step] = kind
		s.steps = append(s.steps, kind.AllSteps()...)
	}
}

// admitted returns a kind whose steps write only objects that Kueue's webhooks and CRDs accept.
func admitted[T apiserver.Object](a *api, kind objects.Kind[T]) objects.AnyKind {
	kind.Valid = func(o, before apiserver.Object) bool { return a.admit(o, before) == nil }
	return kind
}

func (s *setup) stepOf(resource apiserver.Resource) string {
	for step, kind := range s.kinds {
		if kind.Describe().Resource == resource {
			return step
		}
	}
	return ""
}
