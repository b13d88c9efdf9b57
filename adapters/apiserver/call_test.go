package apiserver

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestParseCall(t *testing.T) {
	// Each result is GROUP,VERSION,RESOURCE,NAMESPACE,NAME,SUBRESOURCE, or "" if the path names no resource.
	for path, want := range map[string]string{
		"/api":                                        "",
		"/api/v1":                                     "",
		"/apis/apps/v1":                               "",
		"/version":                                    "",
		"/api/v1/pods":                                ",v1,pods,,,",
		"/api/v1/nodes/n1":                            ",v1,nodes,,n1,",
		"/api/v1/nodes/n1/status":                     ",v1,nodes,,n1,status",
		"/api/v1/namespaces":                          ",v1,namespaces,,,",
		"/api/v1/namespaces/red":                      ",v1,namespaces,,red,",
		"/api/v1/namespaces/red/status":               ",v1,namespaces,,red,status",
		"/api/v1/namespaces/red/pods":                 ",v1,pods,red,,",
		"/api/v1/namespaces/red/pods/a/binding":       ",v1,pods,red,a,binding",
		"/apis/example.com/v2/gangs":                  "example.com,v2,gangs,,,",
		"/apis/example.com/v2/namespaces/red/gangs/g": "example.com,v2,gangs,red,g,",
	} {
		got := ""
		if c, isResource := parseCall(&http.Request{URL: &url.URL{Path: path}}); isResource {
			got = strings.Join([]string{c.resource.Group, c.resource.Version, c.resource.Resource, c.namespace, c.name, c.subresource}, ",")
		}
		if got != want {
			t.Errorf("%s: want %q, got %q", path, want, got)
		}
	}
}
