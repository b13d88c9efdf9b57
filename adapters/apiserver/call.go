package apiserver

import (
	"net/http"
	"regexp"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// call is an HTTP request for an API resource, with the parts of its URL path.
type call struct {
	*http.Request
	resource                     Resource
	kind                         schema.GroupVersionKind
	namespace, name, subresource string
	// types is [Options.Scheme].
	types *runtime.Scheme
}

// resourcePath matches /api/VERSION or /apis/GROUP/VERSION, and then [/namespaces/NAMESPACE]/RESOURCE[/NAME[/SUBRESOURCE]].
var resourcePath = regexp.MustCompile(`^/(?:api|apis/([^/]+))/([^/]+)(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?(?:/([^/]+))?$`)

// parseCall splits the URL path of a request. It returns false if the path names no resource, as with discovery.
func parseCall(r *http.Request) (call, bool) {
	parts := resourcePath.FindStringSubmatch(r.URL.Path)
	if parts == nil {
		return call{}, false
	}
	c := call{Request: r, resource: Resource{Group: parts[1], Version: parts[2], Resource: parts[4]}, namespace: parts[3], name: parts[5], subresource: parts[6]}
	if c.namespace != "" && c.resource.Resource == "status" {
		c.resource.Resource, c.namespace, c.name, c.subresource = "namespaces", "", c.namespace, "status"
	}
	return c, true
}
