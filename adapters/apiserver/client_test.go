package apiserver

import (
	"context"
	"errors"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAClientsetCannotWriteAfterItsContextEnds(t *testing.T) {
	s := New(Options{})
	ctx, cancel := context.WithCancel(t.Context())
	client := s.Clientset(ctx).CoreV1().Pods(metav1.NamespaceDefault)
	_, err := client.Create(t.Context(), simplePod("a"), metav1.CreateOptions{})
	ok(t, err)

	cancel()
	_, createErr := client.Create(t.Context(), simplePod("b"), metav1.CreateOptions{})
	deleteErr := client.Delete(t.Context(), "a", metav1.DeleteOptions{})
	if !errors.Is(createErr, context.Canceled) || !errors.Is(deleteErr, context.Canceled) {
		t.Errorf("want both requests cancelled, got %v and %v", createErr, deleteErr)
	}
	if pods := s.All(Pods); len(pods) != 1 || pods[0].GetName() != "a" {
		t.Errorf("want only pod a, got %v", pods)
	}
}
