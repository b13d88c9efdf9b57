package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	clienttesting "k8s.io/client-go/testing"
)

// transport answers a client's HTTP requests from the server, with no socket, so that virtual time can pass.
type transport struct {
	server *server
	// ofPlugin says that the client is a plugin's own.
	ofPlugin bool
}

// config returns what a client is built from. Its host is never looked up.
func (s *server) config(ofPlugin bool) *rest.Config {
	return &rest.Config{Host: "http://memory.invalid", Transport: transport{s, ofPlugin}, QPS: -1}
}

var requests = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

// call is a request about a resource.
type call struct {
	*http.Request
	*request.RequestInfo
	resource apiResource
	kind     schema.GroupVersionKind
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	info, err := requests.NewRequestInfo(r)
	if err != nil {
		return nil, err
	}
	if !info.IsResourceRequest {
		if document := t.server.catalog.discovery(r.URL.Path); document != nil {
			return respond(document, nil)
		}
		return respond(nil, apierrors.NewNotFound(schema.GroupResource{}, r.URL.Path))
	}
	c := call{Request: r, RequestInfo: info, resource: apiResource{Group: info.APIGroup, Version: info.APIVersion, Resource: info.Resource}}
	entry, served := t.server.catalog[c.resource]
	if !served {
		// A refusal would have an informer try again for ever, so it gets no objects, and the run an error.
		t.server.fail(fmt.Errorf("a plugin asks for %s, which is not among the suite's Resources", eventResource(c.resource)))
	}
	c.kind = c.resource.GroupVersion().WithKind(entry.Kind)
	switch c.Verb {
	case "list":
		return respond(t.list(c))
	case "watch":
		return t.watch(c)
	default:
		return respond(t.single(c))
	}
}

// single answers a call about one object.
func (t transport) single(c call) (runtime.Object, error) {
	action, err := c.action()
	if err != nil {
		return nil, err
	}
	o, err := t.server.serve(action)
	if o == nil {
		return &metav1.Status{TypeMeta: statusType, Status: metav1.StatusSuccess}, err
	}
	o.GetObjectKind().SetGroupVersionKind(c.kind)
	return o, err
}

func (c call) action() (clienttesting.Action, error) {
	var body []byte
	if c.Body != nil {
		var err error
		if body, err = io.ReadAll(c.Body); err != nil {
			return nil, err
		}
	}
	unsupported := apierrors.NewMethodNotSupported(c.resource.GroupResource(), c.Verb+" "+c.Subresource)
	if c.Subresource != "" && c.Subresource != "status" && c.Subresource != "binding" {
		return nil, unsupported
	}
	switch c.Verb {
	case "get":
		return clienttesting.NewGetAction(c.resource, c.Namespace, c.Name), nil
	case "delete":
		var options metav1.DeleteOptions
		var err error
		if len(body) > 0 {
			_, _, err = scheme.Codecs.UniversalDeserializer().Decode(body, nil, &options)
		}
		return clienttesting.NewDeleteActionWithOptions(c.resource, c.Namespace, c.Name, options), err
	case "patch":
		return clienttesting.NewPatchSubresourceAction(c.resource, c.Namespace, c.Name, types.PatchType(c.Header.Get("Content-Type")), body, c.Subresource), nil
	case "create":
		o, err := c.decode(body)
		return clienttesting.NewCreateAction(c.resource, c.Namespace, o), err
	case "update":
		o, err := c.decode(body)
		return clienttesting.NewUpdateSubresourceAction(c.resource, c.Subresource, c.Namespace, o), err
	default:
		return nil, unsupported
	}
}

func (c call) decode(body []byte) (runtime.Object, error) {
	if scheme.Scheme.Recognizes(c.kind) {
		return runtime.Decode(scheme.Codecs.UniversalDeserializer(), body)
	}
	return runtime.Decode(unstructured.UnstructuredJSONScheme, body)
}

var statusType = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}

func respond(o runtime.Object, err error) (*http.Response, error) {
	code := http.StatusOK
	if err != nil {
		refusal := apierrors.NewBadRequest(err.Error())
		errors.As(err, &refusal)
		status := refusal.Status()
		status.TypeMeta = statusType
		o, code = &status, int(status.Code)
	}
	data, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	return response(code, io.NopCloser(bytes.NewReader(data))), nil
}

func response(code int, body io.ReadCloser) *http.Response {
	return &http.Response{StatusCode: code, Header: http.Header{"Content-Type": {runtime.ContentTypeJSON}}, Body: body}
}
