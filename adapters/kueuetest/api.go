package kueuetest

import (
	"fmt"
	"path/filepath"
	"reflect"
	goruntime "runtime"
	"sync"

	v1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/lru"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// The resources that Kueue watches.
var (
	flavorAPI        = kueue.SchemeGroupVersion.WithResource("resourceflavors")
	cohortAPI        = kueue.SchemeGroupVersion.WithResource("cohorts")
	clusterQueueAPI  = kueue.SchemeGroupVersion.WithResource("clusterqueues")
	localQueueAPI    = kueue.SchemeGroupVersion.WithResource("localqueues")
	workloadAPI      = kueue.SchemeGroupVersion.WithResource("workloads")
	priorityClassAPI = kueue.SchemeGroupVersion.WithResource("workloadpriorityclasses")
	topologyAPI      = kueue.SchemeGroupVersion.WithResource("topologies")
	namespaceAPI     = v1.SchemeGroupVersion.WithResource("namespaces")
	nodeAPI          = v1.SchemeGroupVersion.WithResource("nodes")

	watched = []watchedKind{
		{flavorAPI, &kueue.ResourceFlavor{}, meta.RESTScopeRoot},
		{cohortAPI, &kueue.Cohort{}, meta.RESTScopeRoot},
		{clusterQueueAPI, &kueue.ClusterQueue{}, meta.RESTScopeRoot},
		{localQueueAPI, &kueue.LocalQueue{}, meta.RESTScopeNamespace},
		{workloadAPI, &kueue.Workload{}, meta.RESTScopeNamespace},
		{priorityClassAPI, &kueue.WorkloadPriorityClass{}, meta.RESTScopeRoot},
		{topologyAPI, &kueue.Topology{}, meta.RESTScopeRoot},
		{kueue.SchemeGroupVersion.WithResource("admissionchecks"), &kueue.AdmissionCheck{}, meta.RESTScopeRoot},
		{namespaceAPI, &v1.Namespace{}, meta.RESTScopeRoot},
		{nodeAPI, &v1.Node{}, meta.RESTScopeRoot},
		{apiserver.Pods, &v1.Pod{}, meta.RESTScopeNamespace},
		{v1.SchemeGroupVersion.WithResource("limitranges"), &v1.LimitRange{}, meta.RESTScopeNamespace},
		{nodev1.SchemeGroupVersion.WithResource("runtimeclasses"), &nodev1.RuntimeClass{}, meta.RESTScopeRoot},
	}
)

type watchedKind struct {
	resource apiserver.Resource
	example  apiserver.Object
	scope    meta.RESTScope
}

// api describes the kinds that the in-memory server serves to Kueue. It is safe for concurrent use.
type api struct {
	scheme    *runtime.Scheme
	mapper    *meta.DefaultRESTMapper
	catalog   apiserver.Catalog
	resources map[reflect.Type]apiserver.Resource
	crds      map[apiserver.Resource]*crd
	statuses  map[apiserver.Resource]*apiserver.StatusSchema
	// admitted maps the JSON of a valid new object to the object with its defaults.
	admitted *lru.Cache
}

// loadedAPIs maps a folder of CRDs to its *api, because compiling their CEL rules is slow.
var loadedAPIs sync.Map

func loadAPI(folder string) (*api, error) {
	if folder == "" {
		source, _ := goruntime.FuncForPC(reflect.ValueOf(workload.Key).Pointer()).FileLine(reflect.ValueOf(workload.Key).Pointer())
		folder = filepath.Join(filepath.Dir(source), "../../config/components/crd/bases")
	}
	if loaded, ok := loadedAPIs.Load(folder); ok {
		return loaded.(*api), nil
	}
	a := &api{
		scheme: runtime.NewScheme(), mapper: meta.NewDefaultRESTMapper(nil), catalog: apiserver.Catalog{},
		resources: map[reflect.Type]apiserver.Resource{}, crds: map[apiserver.Resource]*crd{}, admitted: lru.New(2000),
	}
	builder := runtime.NewSchemeBuilder(kueue.AddToScheme, v1.AddToScheme, nodev1.AddToScheme)
	if err := builder.AddToScheme(a.scheme); err != nil {
		return nil, err
	}
	for _, kind := range watched {
		a.catalog.Add(kind.resource, kind.example)
		a.resources[reflect.TypeOf(kind.example)] = kind.resource
		a.mapper.AddSpecific(a.catalog.KindOf(kind.resource), kind.resource, kind.resource, kind.scope)
		if kind.resource.Group != kueue.SchemeGroupVersion.Group {
			continue
		}
		definition, err := readCRD(folder, kind.resource)
		if err != nil {
			return nil, fmt.Errorf("cannot read Kueue's CustomResourceDefinitions; set Suite.CRDs to their folder: %w", err)
		}
		a.crds[kind.resource] = definition
	}
	status, err := apiserver.NewStatusSchema(a.scheme, a.catalog.KindOf(workloadAPI), a.crds[workloadAPI].statusSchema())
	if err != nil {
		return nil, err
	}
	a.statuses = map[apiserver.Resource]*apiserver.StatusSchema{workloadAPI: status}
	loadedAPIs.Store(folder, a)
	return a, nil
}

func (a *api) resourceOf(o runtime.Object) apiserver.Resource { return a.resources[reflect.TypeOf(o)] }

func (a *api) kindOf(o runtime.Object) schema.GroupVersionKind {
	return a.catalog.KindOf(a.resourceOf(o))
}

func (a *api) newServer() *apiserver.Server {
	return apiserver.New(apiserver.Options{Catalog: a.catalog, Scheme: a.scheme, StatusSchemas: a.statuses, Admit: a.admitKueuesWrite})
}
