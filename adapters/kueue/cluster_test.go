package conformance

import (
	"context"
	"sync"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clienttesting "k8s.io/client-go/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
)

// Every workload goes through one LocalQueue into one ClusterQueue.
const (
	clusterQueueName = "cluster-queue"
	localQueueName   = "local-queue"
)

var workloadResource = kueue.GroupVersion.WithResource("workloads")

// scheme is small, since the fake client's cost grows with it.
var scheme = sync.OnceValue(func() *runtime.Scheme {
	s := runtime.NewScheme()
	s.AddKnownTypes(v1.SchemeGroupVersion, &v1.Namespace{})
	utilruntime.Must(kueue.AddToScheme(s))
	return s
})

// newClient returns a client for the Manager, and the store behind it.
func newClient() (client.Client, clienttesting.ObjectTracker) {
	store := clienttesting.NewObjectTracker(scheme(), serializer.NewCodecFactory(scheme()).UniversalDecoder())
	return fake.NewClientBuilder().
		WithScheme(scheme()).
		WithObjectTracker(store).
		WithObjects(&v1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: metav1.NamespaceDefault}}).
		WithInterceptorFuncs(interceptor.Funcs{List: listNothing}).
		Build(), store
}

// listNothing spares the client indexes whose names change between patches. The
// Manager lists only LimitRanges, and what exists before its queues are added: there are none.
func listNothing(context.Context, client.WithWatch, client.ObjectList, ...client.ListOption) error {
	return nil
}

func clusterQueue() *kueue.ClusterQueue {
	return &kueue.ClusterQueue{
		ObjectMeta: metav1.ObjectMeta{Name: clusterQueueName},
		Spec:       kueue.ClusterQueueSpec{QueueingStrategy: kueue.BestEffortFIFO, NamespaceSelector: &metav1.LabelSelector{}},
	}
}

func localQueue() *kueue.LocalQueue {
	return &kueue.LocalQueue{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: localQueueName},
		Spec:       kueue.LocalQueueSpec{ClusterQueue: clusterQueueName},
	}
}

// workloadOf returns a workload of one pod.
func workloadOf(pod *v1.Pod) *kueue.Workload {
	pod = pod.DeepCopy()
	// The client rounds times to seconds. Kueue breaks the ties by UID, and those sort by creation too.
	pod.CreationTimestamp = pod.CreationTimestamp.Rfc3339Copy()
	return &kueue.Workload{
		ObjectMeta: pod.ObjectMeta,
		Spec: kueue.WorkloadSpec{
			QueueName: localQueueName,
			Priority:  pod.Spec.Priority,
			PodSets:   []kueue.PodSet{{Name: kueue.DefaultPodSetName, Count: 1, Template: v1.PodTemplateSpec{Spec: pod.Spec}}},
		},
	}
}
