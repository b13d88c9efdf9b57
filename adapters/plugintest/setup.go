package plugintest

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/trace"
)

const kubeconfigPlaceholder = "YOUR-KUBECONFIG"

// addSetup adds the files that say how to start the control plane. The scheduler's configuration may be empty.
func (e evidence) addSetup(config string, features trace.Features) {
	setup := "Start kube-scheduler and kube-apiserver with their default feature gates.\n"
	if gates := changedGates(features); gates != "" {
		setup = "Start kube-scheduler and kube-apiserver with --feature-gates=" + gates + "\n"
	}
	if config == "" {
		setup += "Start kube-scheduler with no --config.\n"
	} else {
		e.put("scheduler", shareable(config))
		setup += "Start kube-scheduler with --config scheduler.yaml, after you have replaced " + kubeconfigPlaceholder + " in that file.\n"
	}
	e["setup.txt"] = setup
}

// changedGates spells the feature gates that differ from their defaults, as a value for --feature-gates.
func changedGates(features trace.Features) string {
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

// shareable returns a configuration without the path of the user's kubeconfig, since evidence goes into public bug reports.
// It keeps the field, because kube-scheduler ignores --kubeconfig beside --config.
func shareable(config string) (m manifest) {
	if err := yaml.Unmarshal([]byte(config), &m.Object); err != nil {
		panic(err) // The scheduler has been started from it.
	}
	const connection = "clientConnection"
	if m.Object[connection] == nil {
		delete(m.Object, connection) // A null cannot take a field.
	}
	if err := unstructured.SetNestedField(m.Object, kubeconfigPlaceholder, connection, "kubeconfig"); err != nil {
		panic(err)
	}
	return m
}
