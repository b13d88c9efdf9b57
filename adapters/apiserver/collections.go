package apiserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

// selector returns a function that reports whether an object matches the label and field selectors of a list or watch request.
func (c call) selector() (func(Object) bool, error) {
	byLabel, labelErr := labels.Parse(c.URL.Query().Get("labelSelector"))
	byField, fieldErr := fields.ParseSelector(c.URL.Query().Get("fieldSelector"))
	return selecting(byLabel, byField), cmp.Or(labelErr, fieldErr)
}

// withKind returns a copy of an object with apiVersion and kind set, as a client expects in a response.
func (c call) withKind(o runtime.Object) runtime.RawExtension {
	if status, isError := o.(*metav1.Status); isError {
		return runtime.RawExtension{Object: status}
	}
	o = o.DeepCopyObject()
	o.GetObjectKind().SetGroupVersionKind(c.kind)
	return runtime.RawExtension{Object: o}
}

func (t transport) list(c call) (runtime.Object, error) {
	selects, err := c.selector()
	if err != nil {
		return nil, err
	}
	items, version := t.server.List(c.resource, c.namespace)
	list := &metav1.List{ListMeta: metav1.ListMeta{ResourceVersion: version}}
	list.SetGroupVersionKind(c.kind.GroupVersion().WithKind(c.kind.Kind + "List"))
	for _, o := range items {
		if selects(o.(Object)) {
			list.Items = append(list.Items, c.withKind(o))
		}
	}
	return list, nil
}

func (t transport) watch(c call) (*http.Response, error) {
	selects, err := c.selector()
	if c.URL.Query().Has("sendInitialEvents") {
		err = errors.New("this server does not support streaming lists") // An informer falls back to an ordinary list.
	}
	if err != nil {
		return respond(nil, err)
	}
	w := t.server.open(&Watch{resource: c.resource, namespace: c.namespace, ofPlugin: t.ofPlugin, selects: selects}, c.URL.Query().Get("resourceVersion"))
	reader, writer := io.Pipe()
	body := stream{reader, w}
	context.AfterFunc(c.Context(), func() { _ = body.Close() })
	go func() {
		defer func() { _ = writer.Close() }()
		for e := range w.ResultChan() {
			if json.NewEncoder(writer).Encode(metav1.WatchEvent{Type: string(e.Type), Object: c.withKind(e.Object)}) != nil {
				return
			}
		}
	}()
	return response(http.StatusOK, body), nil
}

// stream is the HTTP response body of a watch. Closing it stops the watch.
type stream struct {
	*io.PipeReader
	watch watch.Interface
}

func (s stream) Close() error {
	s.watch.Stop()
	return s.PipeReader.Close()
}
