package apiserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/utils/ptr"
)

// transport is an http.RoundTripper that calls the server directly. A real socket would keep virtual time from advancing.
type transport struct {
	server *Server
	// ofPlugin is set for the clients built from [Server.PluginConfig].
	ofPlugin bool
}

// Config returns a REST config from which the system under test can build clients of this server, such as a dynamic client.
func (s *Server) Config() *rest.Config { return transport{server: s}.config() }

// PluginConfig is like [Server.Config], for the clients that plugins can use. [Server.HoldPlugins] makes their watches lag.
func (s *Server) PluginConfig() *rest.Config { return transport{server: s, ofPlugin: true}.config() }

// config needs a host, but the transport never resolves or dials it.
func (t transport) config() *rest.Config {
	return &rest.Config{Host: "http://memory.invalid", Transport: t, QPS: -1}
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	if r.URL.Path == "/version" {
		return t.version()
	}
	catalog := t.server.options.Catalog
	c, isResource := parseCall(r)
	if !isResource {
		if document := catalog.discovery(r.URL.Path); document != nil {
			return respond(document, nil)
		}
		return respond(nil, apierrors.NewNotFound(schema.GroupResource{}, r.URL.Path))
	}
	entry, served := catalog[c.resource]
	if !served {
		// An error would make an informer retry for ever. So the request is served, and Unserved reports the resource.
		t.server.mu.Lock()
		t.server.unserved = cmp.Or(t.server.unserved, &c.resource)
		t.server.mu.Unlock()
	}
	c.kind, c.types = c.resource.GroupVersion().WithKind(entry.Kind), t.server.options.Scheme
	switch {
	case c.Method != http.MethodGet || c.name != "":
		o, err := t.serveObject(c)
		if apierrors.IsMethodNotSupported(err) || errors.Is(err, errNoApply) {
			t.server.mu.Lock()
			t.server.unsupported = cmp.Or(t.server.unsupported, fmt.Sprintf("%s %s: %v", r.Method, r.URL.Path, err))
			t.server.mu.Unlock()
		}
		return respond(o, err)
	case c.URL.Query().Get("watch") == "true":
		return t.watch(c)
	default:
		return respond(t.list(c))
	}
}

func (t transport) version() (*http.Response, error) {
	parsed, err := utilversion.ParseGeneric(t.server.options.Version)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(version.Info{Major: fmt.Sprint(parsed.Major()), Minor: fmt.Sprint(parsed.Minor()), GitVersion: t.server.options.Version})
	return response(http.StatusOK, io.NopCloser(bytes.NewReader(data))), err
}

// serveObject handles every request except a list or a watch.
func (t transport) serveObject(c call) (o runtime.Object, err error) {
	var body []byte
	if c.Body != nil {
		if body, err = io.ReadAll(c.Body); err != nil {
			return nil, err
		}
	}
	action, err := c.action(body)
	if err != nil {
		return nil, err
	}
	apply := func() (err error) {
		o, err = t.server.serve(action)
		return err
	}
	switch deletion, _ := action.(clienttesting.DeleteActionImpl); {
	case c.URL.Query().Has("dryRun") || len(deletion.DeleteOptions.DryRun) > 0:
		scratch := t.server.Copy()
		scratch.options.OnWrite = nil
		o, err = scratch.serve(action)
	case c.Method == http.MethodGet || t.server.intercept == nil:
		err = apply()
	default:
		err = t.server.intercept(c.Context(), Request{c.Method, c.resource, c.namespace, c.name, c.subresource, body}, apply)
	}
	if o == nil {
		return &metav1.Status{TypeMeta: statusType, Status: metav1.StatusSuccess}, err
	}
	o.GetObjectKind().SetGroupVersionKind(c.kind)
	return o, err
}

func (c call) action(body []byte) (clienttesting.Action, error) {
	unsupported := apierrors.NewMethodNotSupported(c.resource.GroupResource(), c.Method+" "+c.subresource)
	if !slices.Contains([]string{"", "status", "binding", "eviction"}, c.subresource) {
		return nil, unsupported
	}
	switch c.Method {
	case http.MethodGet:
		return clienttesting.NewGetAction(c.resource, c.namespace, c.name), nil
	case http.MethodDelete:
		if c.name == "" {
			return nil, unsupported
		}
		var options metav1.DeleteOptions
		var err error
		if len(body) > 0 {
			_, _, err = scheme.Codecs.UniversalDeserializer().Decode(body, nil, &options)
		}
		return clienttesting.NewDeleteActionWithOptions(c.resource, c.namespace, c.name, options), err
	case http.MethodPatch:
		action := clienttesting.NewPatchSubresourceAction(c.resource, c.namespace, c.name, types.PatchType(c.Header.Get("Content-Type")), body, c.subresource)
		query := c.URL.Query()
		action.PatchOptions = metav1.PatchOptions{FieldManager: query.Get("fieldManager"), Force: ptr.To(query.Get("force") == "true")}
		return action, nil
	case http.MethodPost:
		o, err := c.decode(body)
		return clienttesting.NewCreateAction(c.resource, c.namespace, o), err
	case http.MethodPut:
		o, err := c.decode(body)
		return clienttesting.NewUpdateSubresourceAction(c.resource, c.subresource, c.namespace, o), err
	default:
		return nil, unsupported
	}
}

func (c call) decode(body []byte) (runtime.Object, error) {
	if scheme.Scheme.Recognizes(c.kind) {
		return runtime.Decode(scheme.Codecs.UniversalDeserializer(), body)
	}
	if c.types != nil && c.types.Recognizes(c.kind) {
		o, _ := c.types.New(c.kind) // The scheme recognizes the kind.
		err := json.Unmarshal(body, o)
		o.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
		return o, err
	}
	return runtime.Decode(unstructured.UnstructuredJSONScheme, body)
}

var statusType = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}

func respond(o runtime.Object, err error) (*http.Response, error) {
	code := http.StatusOK
	if err != nil {
		statusErr := apierrors.NewBadRequest(err.Error())
		errors.As(err, &statusErr)
		status := statusErr.Status()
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
