package apiserver

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
)

// Catalog lists the resources that a [Server] serves to the clients built from [Server.Config], each with its discovery entry.
type Catalog map[Resource]metav1.APIResource

// NewCatalog returns a catalog of every resource in client-go's scheme.
func NewCatalog() Catalog {
	c, clusterScoped := Catalog{}, clusterScopedResources()
	for gvk := range scheme.Scheme.AllKnownTypes() {
		if scheme.Scheme.Recognizes(gvk.GroupVersion().WithKind(gvk.Kind + "List")) {
			resource, _ := meta.UnsafeGuessKindToResource(gvk)
			c.add(resource, gvk.Kind, !clusterScoped.Has(resource.Resource))
		}
	}
	return c
}

// clusterScopedResources returns the resources whose typed client takes no namespace, as with CoreV1().Nodes().
func clusterScopedResources() sets.Set[string] {
	names, groups := sets.New[string](), reflect.TypeFor[kubernetes.Interface]()
	for i := range groups.NumMethod() {
		clients := groups.Method(i).Type.Out(0)
		for j := range clients.NumMethod() {
			if client := clients.Method(j); client.Type.NumIn() == 0 {
				names.Insert(strings.ToLower(client.Name))
			}
		}
	}
	return names
}

// Add adds or replaces a resource. The example object gives the resource's kind, and says whether it is namespaced.
func (c Catalog) Add(resource Resource, example Object) {
	c.add(resource, KindOf(example), example.GetNamespace() != "")
}

// KindOf returns an object's kind, even if its TypeMeta is empty.
func KindOf(o Object) string {
	return cmp.Or(o.GetObjectKind().GroupVersionKind().Kind, reflect.TypeOf(o).Elem().Name())
}

// KindOf returns the kind of a resource's objects.
func (c Catalog) KindOf(resource Resource) schema.GroupVersionKind {
	return resource.GroupVersion().WithKind(c[resource].Kind)
}

func (c Catalog) add(resource Resource, kind string, namespaced bool) {
	verbs := []string{"get", "list", "watch", "create", "update", "patch", "delete"}
	c[resource] = metav1.APIResource{Name: resource.Resource, Kind: kind, Namespaced: namespaced, Verbs: verbs}
}

// discovery returns the discovery document for a URL path such as /apis/apps/v1, or nil if the path has none.
func (c Catalog) discovery(path string) runtime.Object {
	switch path {
	case "/api":
		return &metav1.APIVersions{Versions: []string{"v1"}}
	case "/apis":
		return c.groups()
	}
	list := &metav1.APIResourceList{GroupVersion: strings.TrimPrefix(strings.TrimPrefix(path, "/api/"), "/apis/")}
	version, _ := schema.ParseGroupVersion(list.GroupVersion) // A malformed path matches no resource.
	for resource, entry := range c {
		if resource.GroupVersion() == version {
			list.APIResources = append(list.APIResources, entry)
		}
	}
	if len(list.APIResources) == 0 {
		return nil
	}
	return list
}

func (c Catalog) groups() *metav1.APIGroupList {
	versions := map[string][]metav1.GroupVersionForDiscovery{}
	for resource := range c {
		version := metav1.GroupVersionForDiscovery{GroupVersion: resource.GroupVersion().String(), Version: resource.Version}
		if resource.Group != "" && !slices.Contains(versions[resource.Group], version) {
			versions[resource.Group] = append(versions[resource.Group], version)
		}
	}
	list := &metav1.APIGroupList{}
	for group, all := range versions {
		// The first version is the preferred one, and "v1" sorts before "v1alpha1" and "v1beta1".
		slices.SortFunc(all, func(a, b metav1.GroupVersionForDiscovery) int { return strings.Compare(a.Version, b.Version) })
		list.Groups = append(list.Groups, metav1.APIGroup{Name: group, Versions: all, PreferredVersion: all[0]})
	}
	return list
}
