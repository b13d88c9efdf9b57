package kueuetest

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	config "sigs.k8s.io/kueue/apis/config/v1beta2"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// Every trace starts Kueue on all of a user's objects, so their number decides how many traces a run can afford.
const mostObjects, mostBytes = 500, 4 << 20

// objectsFile holds a user's own objects, from [Suite.Objects].
type objectsFile struct {
	api         *api
	server      *apiserver.Server
	objects     []apiserver.Object
	fairSharing *config.FairSharing
	// notes say what the file has that the traces leave out.
	notes []string
}

func readObjects(a *api, text string) (*objectsFile, error) {
	if len(text) > mostBytes {
		return nil, fmt.Errorf("the objects take %d bytes, and the limit is %d", len(text), mostBytes)
	}
	f := &objectsFile{api: a, server: a.newServer()}
	documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(text)))
	for number := 1; ; number++ {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = f.addDocument(document)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d of the objects: %w", number, err)
		}
	}
	if len(f.server.All(clusterQueueAPI)) == 0 {
		return nil, errors.New("the objects include no ClusterQueue; print them with: kubectl get resourceflavors,cohorts,clusterqueues,localqueues -A -o yaml")
	}
	return f, f.checkReferences()
}

func (f *objectsFile) addDocument(document []byte) error {
	data, err := yaml.YAMLToJSONStrict(document)
	if err != nil || string(data) == "null" {
		return err
	}
	var header struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        struct{ Name string }
		Items           []runtime.RawExtension
		Data            map[string]string
	}
	if err := yaml.Unmarshal(data, &header); err != nil {
		return fmt.Errorf("this is not a Kubernetes object: %w", err)
	}
	switch {
	case strings.HasSuffix(header.Kind, "List"):
		for _, item := range header.Items {
			if err := f.addDocument(item.Raw); err != nil {
				return err
			}
		}
		return nil
	case header.Kind == "ConfigMap" && header.Data[configMapKey] != "":
		return f.addConfiguration([]byte(header.Data[configMapKey]))
	case header.Kind == "Configuration":
		return f.addConfiguration(data)
	}
	if err := f.addObject(header.TypeMeta, data); err != nil {
		return fmt.Errorf("%s %q: %w", header.Kind, header.Metadata.Name, err)
	}
	return nil
}

// configMapKey is where Kueue's own ConfigMap keeps its configuration.
const configMapKey = "controller_manager_config.yaml"

func (f *objectsFile) addConfiguration(data []byte) error {
	var cfg config.Configuration
	if err := yaml.UnmarshalStrict(data, &cfg); err != nil {
		return fmt.Errorf("Kueue's configuration: %w", err)
	}
	if f.fairSharing = cfg.FairSharing; cfg.FairSharing != nil && !slices.ContainsFunc(slices.Collect(maps.Values(fairSharingStrategies)), func(known *config.FairSharing) bool {
		return reflect.DeepEqual(known, cfg.FairSharing)
	}) {
		return fmt.Errorf("Kueue's configuration: Kueue does not support the preemptionStrategies %v", cfg.FairSharing.PreemptionStrategies)
	}
	if cfg.AdmissionFairSharing != nil || cfg.WaitForPodsReady != nil || cfg.Resources != nil || len(cfg.FeatureGates) > 0 {
		f.notes = append(f.notes, "only fairSharing was taken from Kueue's configuration")
	}
	return nil
}

// setupKinds are the resources that a file may hold.
var setupKinds = []apiserver.Resource{flavorAPI, cohortAPI, clusterQueueAPI, localQueueAPI, priorityClassAPI, topologyAPI, nodeAPI, namespaceAPI}

func (f *objectsFile) addObject(kind metav1.TypeMeta, data []byte) error {
	i := slices.IndexFunc(setupKinds, func(resource apiserver.Resource) bool { return f.api.catalog[resource].Kind == kind.Kind })
	switch {
	case kind.Kind == "AdmissionCheck":
		return nil
	case i < 0:
		return errors.New("the objects may only be ResourceFlavors, Cohorts, ClusterQueues, LocalQueues, WorkloadPriorityClasses, Topologies, Nodes, Namespaces and Kueue's Configuration")
	case kind.APIVersion != setupKinds[i].GroupVersion().String():
		return fmt.Errorf("its apiVersion is %q, but must be %s", kind.APIVersion, setupKinds[i].GroupVersion())
	case len(f.objects) == mostObjects:
		return fmt.Errorf("there are more than %d objects; check one tree of cohorts at a time", mostObjects)
	}
	decoded, err := f.api.scheme.New(kind.GroupVersionKind())
	if err != nil {
		return err
	}
	// A newer Kubernetes may print fields of a node that this build does not know. In Kueue's kinds, an unknown field is a mistake.
	decode := yaml.UnmarshalStrict
	if setupKinds[i].Group == "" {
		decode = yaml.Unmarshal
	}
	if err := decode(data, decoded); err != nil {
		return err
	}
	o := decoded.(apiserver.Object)
	if problems := validation.IsDNS1123Subdomain(o.GetName()); len(problems) > 0 {
		return fmt.Errorf("its name is invalid: %s", problems[0])
	}
	f.makeNew(o)
	if err := f.api.admit(o, nil); err != nil {
		return fmt.Errorf("Kueue would refuse it: %w", err)
	}
	return f.add(o)
}

func (f *objectsFile) add(o apiserver.Object) error {
	if f.server.Find(f.api.resourceOf(o), o.GetNamespace(), o.GetName()) != nil {
		return errors.New("it is listed twice")
	}
	f.objects = append(f.objects, o)
	return f.server.Add(f.api.resourceOf(o), apiserver.Clone(o))
}

// makeNew drops what a running cluster has added to an object, and the admission checks, for which no controller runs here.
func (f *objectsFile) makeNew(o apiserver.Object) {
	fields, name, labels, namespace := reflect.ValueOf(o).Elem(), o.GetName(), o.GetLabels(), o.GetNamespace()
	fields.FieldByName("TypeMeta").SetZero()
	fields.FieldByName("ObjectMeta").Set(reflect.ValueOf(metav1.ObjectMeta{Name: name, Labels: labels}))
	if status := fields.FieldByName("Status"); status.IsValid() && f.api.resourceOf(o) != nodeAPI {
		status.SetZero()
	}
	switch o := o.(type) {
	case *kueue.LocalQueue:
		o.Namespace = cmp.Or(namespace, v1.NamespaceDefault)
	case *v1.Namespace:
		objects.SetLabel(o, v1.LabelMetadataName, name)
	case *kueue.ClusterQueue:
		if o.Spec.AdmissionChecksStrategy != nil {
			o.Spec.AdmissionChecksStrategy = nil
			f.notes = append(f.notes, "the admission checks of "+name+" were left out")
		}
		if o.Spec.AdmissionScope != nil {
			f.notes = append(f.notes, "admission fair sharing was left out of "+name)
		}
	}
}

// checkReferences refuses a file in which a ClusterQueue could never admit a workload, because a pass would then mean nothing.
func (f *objectsFile) checkReferences() error {
	tree := quotaTreeOf(f.server)
	for _, name := range slices.Sorted(maps.Keys(tree.cohorts)) {
		if tree.cohorts[name].root() == nil {
			return fmt.Errorf("the parents of the Cohort %q form a cycle", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tree.queues)) {
		for _, fr := range tree.queues[name].nominalQuotas().keys() {
			flavor, exists := f.server.Find(flavorAPI, "", string(fr.flavor)).(*kueue.ResourceFlavor)
			switch {
			case !exists:
				return fmt.Errorf("the ClusterQueue %q names the ResourceFlavor %q, which is not among the objects", name, fr.flavor)
			case flavor.Spec.TopologyName == nil:
			case f.server.Find(topologyAPI, "", string(*flavor.Spec.TopologyName)) == nil || len(f.server.All(nodeAPI)) == 0:
				return fmt.Errorf("the ResourceFlavor %q names the Topology %q, so the objects must include that Topology and some Nodes", flavor.Name, *flavor.Spec.TopologyName)
			}
		}
	}
	return nil
}
